// Draws the README's chart from the benchmark's results.
//   node bench/chart.js results.json > docs/speed.svg
import { readFileSync } from 'node:fs';

/** One workload of each kind. */
const SHOWN = {
  log1p_f32: 'log1p of a million floats',
  log_magnitude: 'A fused chain',
  sum: 'Sum',
  sort: 'Sort',
  rfft_65536: 'FFT of 65,536 points',
  matmul: 'Matrix product',
  solve_256x256: 'Solving 256 equations',
  conv_3x3: '3 × 3 convolution',
  network_mobilenet: 'MobileNetV2',
  job_image: 'Image to model input',
  log_mel: 'Log-mel spectrogram',
  job_search: 'Embedding search',
};
const [WIDTH, LEFT, LONGEST_BAR, TOP, ROW] = [640, 180, 320, 34, 22];

const results = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const rows = Object.entries(SHOWN).map(([name, label]) => {
  const result = results.find((each) => each.name === name);
  if (!result) throw new Error(`${process.argv[2]} has no workload ${name}`);
  const [[peer, micros]] = Object.entries(result.peers).sort(([, a], [, b]) => a - b);
  return { label, peer: peer === 'JS' ? 'a plain loop' : peer, ratio: micros / result.aicore };
});
rows.sort((a, b) => b.ratio - a.ratio);

const lengthOf = (ratio) => Math.round((LONGEST_BAR * ratio) / rows[0].ratio);
const [even, bottom] = [LEFT + lengthOf(1), TOP + ROW * rows.length];
const bars = rows.map(({ label, peer, ratio }, i) => {
  const [y, end] = [TOP + ROW * i, Math.max(LEFT + lengthOf(ratio), even)];
  return `<text x="${LEFT - 8}" y="${y + 13}" text-anchor="end">${label}</text>
<rect x="${LEFT}" y="${y + 1}" width="${lengthOf(ratio)}" height="16" rx="2" fill="#3b6fe0"/>
<text x="${end + 6}" y="${y + 13}"><tspan font-weight="600">${ratio.toFixed(1)}×</tspan> ${peer}</text>`;
});

console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 26}" width="${WIDTH}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2430">
<rect width="100%" height="100%" rx="8" fill="#fff"/>
<text x="${LEFT}" y="21" font-weight="600">Speed over the fastest alternative, on one thread</text>
${bars.join('\n')}
<path d="M${even} ${TOP - 3}V${bottom + 3}" stroke="#1f2430" stroke-dasharray="3 2"/>
<text x="${even}" y="${bottom + 17}" text-anchor="middle" font-size="12">as fast</text>
</svg>`);
