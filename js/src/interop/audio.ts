import { checkOptions, refuseValue } from '../checks.ts';
import { checkRuntime, checkTensor, reportAs, withBytes } from '../exchange.ts';
import type { Runtime } from '../runtime.ts';
import type { Tensor } from '../tensor.ts';
import { construct, type DomOr, refuseDType, refuseShape } from './platform.ts';

/** What is read of an `AudioBuffer`. */
export interface AudioSamples {
  readonly numberOfChannels: number;
  readonly length: number;
  getChannelData(channel: number): Float32Array;
}

// What Web Audio promises. More is most likely a tensor of shape [frames, channels].
const MOST_CHANNELS = 32;

/** Copies an `AudioBuffer` into a float32 tensor of shape [channels, frames]. */
export function fromAudioBuffer(op: Runtime, audio: AudioSamples): Tensor {
  const caller = 'fromAudioBuffer';
  checkRuntime(caller, op);
  if (typeof audio?.getChannelData !== 'function') {
    refuseValue(caller, 'audio', audio, 'an AudioBuffer');
  }
  const { numberOfChannels: channels, length: frames } = audio;
  const copy = () => {
    const tensor = op.empty([channels, frames]);
    const samples = tensor.data as Float32Array;
    for (let i = 0; i < channels; i++) samples.set(audio.getChannelData(i), i * frames);
    return tensor;
  };
  return reportAs(caller, () => op.scope(copy));
}

/** A copy of a float32 tensor of shape [frames] or [channels, frames]. */
export function toAudioBuffer(
  tensor: Tensor,
  options: { sampleRate: number },
): DomOr<'AudioBuffer', AudioSamples> {
  const caller = 'toAudioBuffer';
  checkTensor(caller, 'tensor', tensor);
  checkOptions(caller, options ?? {}, ['sampleRate']);
  const sampleRate = options?.sampleRate;
  if (!Number.isFinite(sampleRate)) refuseValue(caller, 'sampleRate', sampleRate, 'a rate in Hz');

  return reportAs(caller, () => {
    const { dtype, shape } = tensor;
    if (dtype !== 'float32') refuseDType(dtype, "cast it with to('float32'), and scale it to -1…1");
    const [numberOfChannels, length] = shape.length === 1 ? [1, shape[0]] : shape;
    if (shape.length < 1 || shape.length > 2 || numberOfChannels > MOST_CHANNELS || !tensor.size) {
      refuseShape(shape, `[frames] or [1 to ${MOST_CHANNELS} channels, frames], and not empty`);
    }
    const settings = { numberOfChannels, length, sampleRate };
    const audio = construct('AudioBuffer', () => new AudioBuffer(settings));
    withBytes(tensor, ({ buffer, byteOffset }) => {
      const samples = new Float32Array(buffer, byteOffset, tensor.size);
      // copyToChannel refuses shared memory.
      for (let i = 0; i < numberOfChannels; i++) {
        audio.getChannelData(i).set(samples.subarray(i * length, (i + 1) * length));
      }
    });
    return audio;
  });
}
