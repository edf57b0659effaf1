// How long importing the package and creating a runtime take in a new process.
// Start it with `npm run bench:loading`.
import { execFileSync } from 'node:child_process';
import { machine } from './harness/report.js';

const PROCESSES = 21;
const dist = (file) => JSON.stringify(new URL(`../dist/${file}`, import.meta.url).pathname);
const FORMATS = {
  module: `await import(${dist('oplane.js')})`,
  commonjs: `require(${dist('oplane.cjs')})`,
};

function millis(format) {
  const program = `
    const start = performance.now();
    (${FORMATS[format]}).createRuntime().then(() => {
      const elapsed = performance.now() - start;
      console.log(String(elapsed));
    });`;
  return Number(execFileSync(process.execPath, [`--input-type=${format}`], { input: program }));
}

console.log(`${machine()}. The median of ${PROCESSES} processes:`);
for (const format of Object.keys(FORMATS)) {
  const times = Array.from({ length: PROCESSES }, () => millis(format)).sort((a, b) => a - b);
  console.log(`  ${format}: ${times[PROCESSES >> 1].toFixed(1)} ms`);
}
