// `npm run build:module`: modules with fewer operators, and with a family from outside the tree.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createRuntime } from '../../dist/oplane.js';
import { root } from '../../scripts/lib/process.mjs';
import { command, tool } from '../support/command.js';
import { projectWithTarball } from './consumer.js';

const TIMEOUT = 10 * 60_000;
const EXAMPLE = join(root, 'examples/audio-family');

const project = projectWithTarball();
const inProject = (...path) => join(project, ...path);

const buildModule = (...args) =>
  command(project, process.execPath, join(root, 'scripts/build-module.mjs'), ...args);

/** Type-checks `source` as a file of the project. */
function compile(source) {
  writeFileSync(inProject('checked.ts'), `import { createRuntime } from 'oplane';\n${source}`);
  // The program and the module's types must be of one kind: here, ES modules.
  writeFileSync(inProject('package.json'), '{ "private": true, "type": "module" }');
  const options = ['--noEmit', '--strict', '--module', 'node16', '--target', 'es2022'];
  expect(command(project, tool('tsc'), ...options, 'checked.ts')).toBe('');
}

describe('a module of the five founding operators', () => {
  let op;
  beforeAll(async () => {
    buildModule('--only', 'log1p,bitwiseOr,complex,maskedSelect,fill', '--out', 'five');
    op = await createRuntime({ wasm: inProject('five/oplane.wasm') });
  }, TIMEOUT);

  test("is at most 120 KB gzipped, with the package's JavaScript", () => {
    const files = [inProject('five/oplane.wasm'), join(root, 'dist/oplane.browser.js')];
    const [wasm, js] = files.map((file) => gzipSync(readFileSync(file), { level: 9 }).length);
    expect(wasm + js).toBeLessThanOrEqual(120_000);
  });

  test('runs them, with views, creation and copying', () => {
    const x = op.arange(6, { dtype: 'float64' }).reshape([2, 3]).transpose(0, 1).clone();
    const plan = op.plan((x) => x.log1p().maskedSelect(op.tensor([true, false])), [x]);
    expect(plan.run().toArray()).toEqual([0, 1, 2].map((n) => expect.closeTo(Math.log1p(n), 15)));
    expect(op.zeros([2], { dtype: 'uint8' }).fill_(4).bitwiseOr(1).toArray()).toEqual([5, 5]);
    const z = op.complex(op.ones([1]), op.empty([1]).copy_(op.tensor([2]).to('int8')));
    expect(z.imag().toArray()).toEqual([2]);
  });

  test('says that another operator was left out', () => {
    const x = op.ones([2]);
    const missing = { code: 'MISSING_OPERATOR', message: expect.stringMatching(/left out/) };
    for (const call of [() => op.add(x, x), () => x.sum(), () => x.exp_()]) {
      expect(call).toThrow(expect.objectContaining(missing));
    }
    expect(op.operators.map(({ name }) => name)).not.toContain('add');
    expect(x.index(null, '1:').toArray()).toEqual([[1]]);
    expect(() => x.index([0])).toThrow(/left out of this module; build one that includes 'index'/);
  });

  test('has types without the others', () =>
    compile(`
      import type { Runtime } from './five/oplane.js';
      const op: Runtime = await createRuntime({ wasm: 'five/oplane.wasm' });
      op.plan((x) => op.log1p(x), [op.zeros([2])]);
      // @ts-expect-error
      op.matmul;`));
});

describe('a module with the example family', () => {
  const sources = {
    wasm: inProject('audio/oplane.wasm'),
    threadsWasm: inProject('audio/oplane-threads.wasm'),
  };
  beforeAll(() => {
    buildModule('--only', 'sub,softClip', '--family', EXAMPLE, '--threads', '--out', 'audio');
  }, TIMEOUT);

  const clipped = (x) => {
    const c = Math.min(Math.max(x, -1), 1);
    return 1.5 * c - 0.5 * c ** 3;
  };
  const crossings = (row) => row.filter((x, i) => i > 0 && x < 0 !== row[i - 1] < 0).length;

  test.each([
    ['aicore', {}],
    ['aicpu', { platform: 'scalar' }],
    ['aicore', { threads: 2 }],
  ])('runs it on the %s with %j, fused with our operators', async (engine, options) => {
    const op = await createRuntime({ ...sources, ...options });
    expect(op.threads).toBe(options.threads ?? 1);
    // Eighths are clipped exactly. The longest rows take several blocks, and several threads.
    for (const length of [1, 4, 5, 1025, 200_003]) {
      const rows = [3, 5, 7].map((step) =>
        Array.from({ length }, (_, i) => ((((i * i) % 101) * step) % 25) / 8 - 1.5),
      );
      const x = op.tensor(rows);
      expect(op.softClip(x).toTypedArray()).toEqual(Float32Array.from(rows.flat(), clipped));

      const plan = op.plan(
        (x) => x.softClip().sub(0.25).zeroCrossings({ dim: 0 }),
        [x.transpose(0, 1)],
      );
      expect(plan.steps).toMatchObject([{ ops: ['softClip', 'sub', 'zeroCrossings'], engine }]);
      const expected = rows.map((row) => crossings(row.map((value) => clipped(value) - 0.25)));
      expect(plan.run().toArray().map(Number)).toEqual(expected);
    }
    expect(() => op.tensor(1).zeroCrossings()).toThrow(/^zeroCrossings: 'input' has shape \[\]/);
    op.dispose();
  });

  test("runs the example's program", () => {
    cpSync(join(EXAMPLE, 'main.mjs'), inProject('main.mjs'));
    // 440 periods, each with two crossings.
    expect(command(project, process.execPath, 'main.mjs', 'audio')).toMatch(/\n880 crossings\n$/);
  });

  test('has types for its functions and methods', () =>
    compile(`
      import type { Runtime } from './audio/oplane.js';
      const op: Runtime = await createRuntime({ wasm: 'audio/oplane.wasm' });
      op.zeroCrossings(op.zeros([2]).softClip_(), { dim: 0 }).shape;
      // @ts-expect-error
      op.zeroCrossings(op.zeros([2]), { dim: 'last' });`));
});

describe('building a module refuses, and writes nothing for,', () => {
  function expectRefusal(args, message) {
    expect(() => buildModule(...args, '--out', 'refused')).toThrow(message);
    expect(existsSync(inProject('refused'))).toBe(false);
  }

  test('an unknown operator', () => expectRefusal(['--only', 'log1p,lgo'], /--only has lgo;/));

  test('a folder that is no project', () => expectRefusal(['--family', '.'], /CMakeLists/));

  test(
    'a name that is taken, even by an operator that is left out',
    () => {
      cpSync(EXAMPLE, inProject('taken'), { recursive: true });
      const records = inProject('taken/operators.cpp');
      writeFileSync(records, readFileSync(records, 'utf8').replace('"softClip"', '"tanh"'));
      expectRefusal(['--only', 'sub', '--family', 'taken'], /'tanh', but that name is taken/);
    },
    TIMEOUT,
  );
});
