// The platform relaxed128, in Nodes of their own: one that fuses, one that does not, and one without.
const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { createRuntime } = require('oplane');

const root = join(__dirname, '../../..');
const TIMEOUT = 240_000;

let recentNode;
beforeAll(() => {
  const program = `import { nodeEnvironment } from './scripts/lib/toolchain.mjs';
    console.log(nodeEnvironment(22).PATH);`;
  const PATH = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    cwd: root,
  });
  recentNode = { ...process.env, PATH: `${PATH}`.trim() };
}, TIMEOUT);

/** What `scenario(createRuntime)` gives in a recent Node with these flags. */
function inRecentNode(flags, scenario) {
  const program = `(${scenario})(require('oplane').createRuntime)
    .then((outcome) => console.log(JSON.stringify(outcome)));`;
  return JSON.parse(
    execFileSync('node', [...flags, '-e', program], { cwd: root, env: recentNode }),
  );
}

async function replayEverything(create) {
  const { readFixtures } = require('./tests/js/support/fixtures');
  const { replay } = require('./tests/js/support/replay');
  const op = await create({ platform: 'relaxed128' });
  const inexact = readFixtures().flatMap(({ cases }) => cases.filter((entry) => entry.inexact));
  // Fused, this is the product's last bit; otherwise that is rounded away.
  const near = op.tensor([[-1, 1 + 2 ** -12]]);
  const rest = near.matmul(
    op
      .tensor([[1 + 2 ** -11], [1 + 2 ** -12]])
      .expand([2, 8])
      .clone(),
  );
  const problems = replay(
    op,
    inexact.map((entry) => ({ ...entry, brief: true })),
  );
  return { platform: op.platform, fuses: rest.any().item(), problems, cases: inexact.length };
}

test.each([
  ['fuses', [], true],
  ...(process.arch === 'x64' ? [['does not fuse', ['--no-enable-fma3'], false]] : []),
])(
  'every error bound holds on an engine that %s',
  (_, flags, fuses) => {
    const outcome = inRecentNode(flags, replayEverything);
    expect(outcome).toMatchObject({ platform: 'relaxed128', fuses, problems: [] });
    expect(outcome.cases).toBeGreaterThan(3000);
  },
  TIMEOUT,
);

test('it has the same bits on threads, and leaves those of simd128 alone', () => {
  const outcome = inRecentNode([], async (create) => {
    const hashes = [];
    for (const options of [
      {},
      { platform: 'relaxed128' },
      { platform: 'relaxed128', threads: 2 },
      {},
    ]) {
      const op = await create(options);
      const x = op.randn([400, 400], { seed: 1, dtype: 'float64' }).to('float32');
      const bits = x.exp().matmul(x).rfft().toTypedArray();
      hashes.push([op.platform, op.threads, require('node:zlib').crc32(bits)]);
      op.dispose();
    }
    return hashes;
  });
  const [[, , plain], [, , relaxed]] = outcome;
  expect(outcome).toEqual([
    ['simd128', 1, plain],
    ['relaxed128', 1, relaxed],
    ['relaxed128', 2, relaxed],
    ['simd128', 1, plain],
  ]);
});

test('its module is refused for another platform', () => {
  const message = inRecentNode([], (create) =>
    create({ wasm: 'dist/oplane-relaxed.wasm' }).catch((error) => error.message),
  );
  expect(message).toBe("createRuntime: the module is for the platform 'relaxed128'");
});

test('it is simd128 where the engine lacks it, or the module does', async () => {
  const hasRelaxedSimd = WebAssembly.validate(readFileSync(join(root, 'dist/oplane-relaxed.wasm')));
  const op = await createRuntime({ platform: 'relaxed128' });
  expect([op.platform, op.zeros([1]).exp().item()]).toEqual([
    hasRelaxedSimd ? 'relaxed128' : 'simd128',
    1,
  ]);
  const wasm = join(root, 'dist/oplane.wasm');
  expect((await createRuntime({ platform: 'relaxed128', wasm })).platform).toBe('simd128');
});
