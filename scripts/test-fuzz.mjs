// Fuzzes the C API with libFuzzer under ASan and UBSan, or explains one input that it saved.
//   npm run test:fuzz -- [--minutes 5] [input]
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { cmakeTree } from './lib/cmake.mjs';
import { announce, fail, run } from './lib/process.mjs';

// Bytes are decisions, and an ordinary call takes about a hundred.
const INPUT_BYTES = 256;
const FIRST_INPUTS = 4000;

const { values, positionals: inputs } = parseArgs({
  options: { minutes: { type: 'string', default: '5' } },
  allowPositionals: true,
});
const seconds = Math.ceil(Number(values.minutes) * 60);
if (!(seconds > 0)) fail(`--minutes is ${values.minutes}; expected a number above 0`);

announce('building the fuzzer');
const tree = cmakeTree('fuzz');
tree.build(['fuzzer']);
const fuzzer = join(tree.folder, 'fuzzer');

if (inputs.length > 0) {
  const paths = inputs.map((input) => resolve(process.env.INIT_CWD ?? '', input));
  run(fuzzer, paths, {
    env: { ...process.env, UBSAN_OPTIONS: 'print_stacktrace=1', OPLANE_FUZZ_LOG: '1' },
  });
} else {
  const corpus = join(tree.folder, 'corpus');
  if (mkdirSync(corpus, { recursive: true })) {
    for (let i = 0; i < FIRST_INPUTS; i++) {
      writeFileSync(join(corpus, `random-${i}`), randomBytes(INPUT_BYTES));
    }
  }
  const options = {
    max_total_time: seconds,
    timeout: 20,
    max_len: INPUT_BYTES,
    len_control: 0,
    entropic_scale_per_exec_time: 1,
    // Leaks are still reported, at the end.
    detect_leaks: 0,
    artifact_prefix: `${tree.folder}/`,
    print_funcs: 0,
  };
  const flags = Object.entries(options).map(([name, value]) => `-${name}=${value}`);
  // Only a replay spends time on where each allocation was made.
  const env = { ASAN_OPTIONS: 'malloc_context_size=0:quarantine_size_mb=16', ...process.env };
  run(fuzzer, [...flags, corpus], { env });
}
