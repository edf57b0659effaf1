// How long importing the package and creating a runtime take in a new process, and the first call.
// Start it with `npm run bench:loading`.
import { execFileSync } from 'node:child_process';
import { machine } from './harness/report.js';

const PROCESSES = 21;
const dist = (file) => JSON.stringify(new URL(`../dist/${file}`, import.meta.url).pathname);
const FORMATS = {
  module: `await import(${dist('oplane.js')})`,
  commonjs: `require(${dist('oplane.cjs')})`,
};

/** Of what `program` prints. */
function medianMillis(program, format) {
  const run = () => execFileSync(process.execPath, [`--input-type=${format}`], { input: program });
  const times = Array.from({ length: PROCESSES }, () => Number(run())).sort((a, b) => a - b);
  return `${times[PROCESSES >> 1].toFixed(1)} ms`;
}

console.log(`${machine()}. The median of ${PROCESSES} processes:`);
for (const [format, load] of Object.entries(FORMATS)) {
  const program = `
    const start = performance.now();
    (${load}).createRuntime().then(() => {
      const elapsed = performance.now() - start;
      console.log(String(elapsed));
    });`;
  console.log(`  ${format}: ${medianMillis(program, format)}`);
}

const FIRST_CALLS = {
  oplane: `const x = op.tensor(data);
    const start = performance.now();
    x.log1p().sum().item();`,
  'oplane, after a call on 64 elements': `const x = op.tensor(data);
    x.slice(0, 0, 64).log1p().sum().item();
    const start = performance.now();
    x.log1p().sum().item();`,
  'a plain loop': `const start = performance.now();
    const logs = new Float32Array(data.length);
    for (let i = 0; i < data.length; i++) logs[i] = Math.log1p(data[i]);
    for (let i = 0, sum = 0; i < data.length; i++) logs[0] = sum += logs[i];`,
};

console.log('The first log1p and sum of 2^20 elements after loading:');
for (const [name, calls] of Object.entries(FIRST_CALLS)) {
  const program = `
    const op = await (${FORMATS.module}).createRuntime();
    const data = new Float32Array(2 ** 20).map(Math.random);
    ${calls}
    console.log(String(performance.now() - start));`;
  console.log(`  ${name}: ${medianMillis(program, 'module')}`);
}
