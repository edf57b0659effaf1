"""Writes a short recording, and PyTorch's log-mel spectrogram of it, for js/examples/log-mel.mjs.

python -m tests.reference.log_mel
"""

import wave
from pathlib import Path

import numpy as np
import torch

FOLDER = Path(__file__).parents[1] / "fixtures" / "log-mel"
RATE = 16000


def recording():
    """Stereo: a rising tone and noise, then silence, which meets the floor below the loudest bin."""
    time = np.arange(4000) / RATE
    tone = 0.5 * np.sin(2 * np.pi * (100 + 15000 * time) * time)
    noise = np.random.default_rng(0).normal(0, 0.02, time.size)
    sound = np.pad(np.stack([tone, noise], axis=1), ((0, 850), (0, 0)))
    return np.round(sound * 32768).astype("<i2")


def mel_filters():
    """Slaney's scale and normalisation."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, 82)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(400, 1 / RATE)
    corners = [edges[band : band + 3] for band in range(80)]
    return np.stack([np.interp(hertz, c, [0, 2 / (c[2] - c[0]), 0]) for c in corners])


def log_mel(audio):
    window = torch.hann_window(400, dtype=audio.dtype)
    spectra = torch.stft(audio, 400, 160, window=window, return_complex=True)
    mel = torch.from_numpy(mel_filters()) @ spectra[:, :-1].abs() ** 2
    level = mel.clamp(min=1e-10).log10()
    return (torch.maximum(level, level.max() - 8) + 4) / 4


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    pcm = recording()
    with wave.open(str(FOLDER / "sweep.wav"), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm.tobytes())
    expected = log_mel(torch.from_numpy(pcm / 32768).mean(dim=1))
    expected.numpy().astype("<f4").tofile(FOLDER / "sweep.f32")
