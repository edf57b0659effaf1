// A real FFT in plain JS, as a careful programmer would write it: half-length complex passes of
// radix 4, 2 and 5, tables made once, and no allocation per call.

function radix2(x, y, w, done, left) {
  const [step, half] = [2 * left, 2 * left * done];
  for (let k = 0, o = 0; k < done; k++) {
    const wr = w[k * step];
    const wi = w[k * step + 1];
    for (let i = 2 * k * step, end = i + step; i < end; i += 2, o += 2) {
      const br = x[i + step] * wr - x[i + step + 1] * wi;
      const bi = x[i + step] * wi + x[i + step + 1] * wr;
      y[o] = x[i] + br;
      y[o + 1] = x[i + 1] + bi;
      y[o + half] = x[i] - br;
      y[o + half + 1] = x[i + 1] - bi;
    }
  }
}

// prettier-ignore
function radix4(x, y, w, done, left) {
  const s = 2 * left, q = s * done;
  for (let k = 0, o = 0; k < done; k++) {
    const t = k * s;
    const w1r = w[t], w1i = w[t + 1], w2r = w[2 * t], w2i = w[2 * t + 1];
    const w3r = w[3 * t], w3i = w[3 * t + 1];
    for (let i = 4 * t, end = i + s; i < end; i += 2, o += 2) {
      const ar = x[i], ai = x[i + 1], x1r = x[i + s], x1i = x[i + s + 1];
      const x2r = x[i + 2 * s], x2i = x[i + 2 * s + 1], x3r = x[i + 3 * s], x3i = x[i + 3 * s + 1];
      const br = x1r * w1r - x1i * w1i, bi = x1r * w1i + x1i * w1r;
      const cr = x2r * w2r - x2i * w2i, ci = x2r * w2i + x2i * w2r;
      const dr = x3r * w3r - x3i * w3i, di = x3r * w3i + x3i * w3r;
      const er = ar + cr, ei = ai + ci, fr = ar - cr, fi = ai - ci;
      const gr = br + dr, gi = bi + di, hr = br - dr, hi = bi - di;
      y[o] = er + gr; y[o + 1] = ei + gi;
      y[o + q] = fr + hi; y[o + q + 1] = fi - hr;
      y[o + 2 * q] = er - gr; y[o + 2 * q + 1] = ei - gi;
      y[o + 3 * q] = fr - hi; y[o + 3 * q + 1] = fi + hr;
    }
  }
}

const [C1, C2] = [1, 2].map((k) => Math.cos((2 * Math.PI * k) / 5));
const [S1, S2] = [1, 2].map((k) => Math.sin((2 * Math.PI * k) / 5));

// prettier-ignore
function radix5(x, y, w, done, left) {
  const s = 2 * left, q = s * done, c1 = C1, c2 = C2, s1 = S1, s2 = S2;
  for (let k = 0, o = 0; k < done; k++) {
    const t = k * s;
    const w1r = w[t], w1i = w[t + 1], w2r = w[2 * t], w2i = w[2 * t + 1];
    const w3r = w[3 * t], w3i = w[3 * t + 1], w4r = w[4 * t], w4i = w[4 * t + 1];
    for (let i = 5 * t, end = i + s; i < end; i += 2, o += 2) {
      const ar = x[i], ai = x[i + 1], x1r = x[i + s], x1i = x[i + s + 1];
      const x2r = x[i + 2 * s], x2i = x[i + 2 * s + 1], x3r = x[i + 3 * s], x3i = x[i + 3 * s + 1];
      const x4r = x[i + 4 * s], x4i = x[i + 4 * s + 1];
      const br = x1r * w1r - x1i * w1i, bi = x1r * w1i + x1i * w1r;
      const cr = x2r * w2r - x2i * w2i, ci = x2r * w2i + x2i * w2r;
      const dr = x3r * w3r - x3i * w3i, di = x3r * w3i + x3i * w3r;
      const er = x4r * w4r - x4i * w4i, ei = x4r * w4i + x4i * w4r;
      const fr = br + er, fi = bi + ei, gr = cr + dr, gi = ci + di;
      const hr = br - er, hi = bi - ei, jr = cr - dr, ji = ci - di;
      const mr = ar + c1 * fr + c2 * gr, mi = ai + c1 * fi + c2 * gi;
      const nr = ar + c2 * fr + c1 * gr, ni = ai + c2 * fi + c1 * gi;
      const ur = s1 * hr + s2 * jr, ui = s1 * hi + s2 * ji;
      const vr = s2 * hr - s1 * jr, vi = s2 * hi - s1 * ji;
      y[o] = ar + fr + gr; y[o + 1] = ai + fi + gi;
      y[o + q] = mr + ui; y[o + q + 1] = mi - ur;
      y[o + 2 * q] = nr + vi; y[o + 2 * q + 1] = ni - vr;
      y[o + 3 * q] = nr - vi; y[o + 3 * q + 1] = ni + vr;
      y[o + 4 * q] = mr - ui; y[o + 4 * q + 1] = mi + ur;
    }
  }
}

const PASSES = { 2: radix2, 4: radix4, 5: radix5 };

/** exp(-2πik / n) for each k below n, interleaved. */
function roots(n) {
  const part = (_, i) => (i % 2 ? Math.sin : Math.cos)((-2 * Math.PI * (i >> 1)) / n);
  return Float64Array.from({ length: 2 * n }, part);
}

/**
 * For an even `n` made of twos and fives. Fill `input`, and `run(out, at)` writes its n / 2 + 1
 * bins, interleaved, from `out[at]` on.
 */
export function realFft(n) {
  const half = n / 2;
  const [input, other, w, turns] = [
    new Float64Array(n),
    new Float64Array(n),
    roots(half),
    roots(n),
  ];
  const passes = [];
  for (let done = 1; done < half;) {
    const radix = [4, 2, 5].find((radix) => (half / done) % radix === 0);
    passes.push({ pass: PASSES[radix], done, left: half / done / radix });
    done *= radix;
  }

  function run(out, at = 0) {
    let x = input;
    for (const { pass, done, left } of passes) {
      const y = x === input ? other : input;
      pass(x, y, w, done, left);
      x = y;
    }
    for (let k = 0; k <= half; k += 2) {
      const j = k === 0 ? 0 : n - k;
      const er = 0.5 * (x[k] + x[j]);
      const ei = 0.5 * (x[k + 1] - x[j + 1]);
      const dr = 0.5 * (x[k + 1] + x[j + 1]);
      const di = 0.5 * (x[j] - x[k]);
      const or = dr * turns[k] - di * turns[k + 1];
      const oi = dr * turns[k + 1] + di * turns[k];
      out[at + k] = er + or;
      out[at + k + 1] = ei + oi;
      out[at + n - k] = er - or;
      out[at + n - k + 1] = oi - ei;
    }
  }
  return { input, run };
}
