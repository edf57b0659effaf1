const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { createRuntime } = require('oplane');
const { expectRefusal } = require('../support/runtime');

let op;
beforeAll(async () => {
  op = await createRuntime();
});

describe('op.profile', () => {
  test('times each step of eager calls and of plans', () => {
    const x = op.ones([2 ** 18]);
    const plan = op.plan((t) => t.to('float64').log1p(), [x]);
    const { result, steps } = op.profile(() => [x.log1p(), plan.run()]);
    expect(result.map(({ dtype }) => dtype)).toEqual(['float32', 'float64']);
    expect(steps).toMatchObject([
      { ops: ['log1p'], engine: 'aicore', bytes: (4 + 4) * x.size, start: 0 },
      { ...plan.steps[0], bytes: (4 + 8) * x.size },
    ]);
    expect(steps[1].start).toBeGreaterThanOrEqual(steps[0].time);
    for (const { bytes, time, gigabytesPerSecond } of steps) {
      expect(time).toBeGreaterThan(0);
      expect(gigabytesPerSecond).toBeCloseTo(bytes / 1e9 / (time / 1e3));
    }
  });

  test('gives a Chrome trace in microseconds', () => {
    const x = op.ones([999]);
    const { steps, trace } = op.profile(() => x.log1p());
    expect(JSON.parse(trace).traceEvents.filter(({ ph }) => ph === 'X')).toMatchObject([
      { name: 'log1p', cat: 'aicore', ts: 0, dur: steps[0].time * 1e3, args: { shape: [999] } },
    ]);
  });

  test('nests, and stops when its function ends', () => {
    const x = op.ones([4]);
    const outer = op.profile(() => op.profile(() => x.log1p().log1p()));
    x.log1p();
    expect([outer.steps.length, outer.result.steps.length]).toEqual([2, 2]);
    expect(op.profile(() => {}).steps).toEqual([]);
  });

  test('refuses an async function', () => {
    expectRefusal(op, 'INVALID_ARGUMENT', () => op.profile(async () => {}));
  });
});

test('a plan tells why each step has its engine, and where its intermediates lie', () => {
  const select = (t) => t.maskedSelect(true).log1p();
  const plan = op.plan(select, [op.ones([4096])]);
  for (const { reason } of plan.steps) expect(reason).toMatch(/\w/);
  expect(plan.regions).toContainEqual(
    expect.objectContaining({ firstStep: 0, lastStep: 1, scratch: false }),
  );
  const ends = plan.regions.map(({ offset, bytes }) => offset + bytes);
  expect(Math.max(...ends)).toBeLessThanOrEqual(plan.workspaceSize);
});

test('a logger may use the runtime, and is not told of that', async () => {
  const lines = [];
  const logged = await createRuntime({
    logger: (line) => lines.push(line + logged.scope(() => logged.zeros([1]).item())),
  });
  expect(logged.tensor([1n]).bitwiseOr(2).item()).toBe(3n);
  expect(lines.filter((line) => line.includes('bitwiseOr'))).toHaveLength(lines.length);
  expect(lines).not.toEqual([]);
});

test('printing never throws', () => {
  const x = op.tensor([0.5, -0, NaN], { dtype: 'float16' });
  expect(String(x)).toBe('tensor([0.5, -0, NaN], shape=[3], dtype=float16)');
  op.plan((t) => expect(String(t.maskedSelect(true))).toMatch(/placeholder.*\[\?\]/), [x]);
  x.dispose();
  expect(String(x)).toMatch(/disposed/);
});

test('docs/operators.md is current', () => {
  const script = path.join(__dirname, '../../../scripts/generate-operators.mjs');
  const check = () => execFileSync(process.execPath, [script, '--docs', '--check']);
  expect(check).not.toThrow();
});
