// Replays the reference fixtures where an address is negative as a 32-bit integer.
const { createRuntime } = require('oplane');
const { readFixtures } = require('../js/support/fixtures');
const { replay } = require('../js/support/replay');
const { expectRefusal } = require('../js/support/runtime');
const { Dice } = require('./support/dice');
const { lengthOf, NO_TIME_LIMIT, report } = require('./support/settings');

const MIB = 2 ** 20;
const GIB = 2 ** 30;
const CASES_PER_OPERATOR = lengthOf('OPLANE_HIGH_CASES', 3);

/** Takes the heap below `address`. It is never written, and so takes no memory. */
function occupyBelow(op, address) {
  const ballast = [op.workspace(address)];
  do ballast.push(op.empty([1]));
  while (ballast.at(-1).data.byteOffset < address);
  return ballast;
}

describe.each([
  ['simd128', 2 * GIB],
  ['scalar', 4 * GIB - 64 * MIB],
])('on %s, above %d', (platform, address) => {
  let op, ballast;
  beforeAll(async () => {
    op = await createRuntime({ platform });
    ballast = occupyBelow(op, address);
  });

  test(
    'every operator gives the reference results',
    () => {
      const dice = new Dice();
      const cases = readFixtures().flatMap(({ cases }) =>
        cases.length <= CASES_PER_OPERATOR
          ? cases
          : dice.list(CASES_PER_OPERATOR, () => dice.pick(cases)),
      );
      report('OPLANE_HIGH_CASES', { cases: cases.length });
      expect(replay(op, cases).slice(0, 12)).toEqual([]);
      expect(op.ones([1]).data.byteOffset).toBeGreaterThan(address);
    },
    NO_TIME_LIMIT,
  );

  test('streams, profiles and printing work', async () => {
    const x = op.tensor([1, 2, 3]);
    const stream = op.stream();
    const plan = op.plan((a) => a.maskedSelect(a.gt(1)), [x]);
    const y = plan.run({ stream, workspace: op.workspace(plan.workspaceSize) });
    await stream.synchronize();
    expect(String(y)).toBe('tensor([2, 3], shape=[2], dtype=float32)');
    expect(op.profile(() => x.neg()).steps).toHaveLength(1);
  });

  test('the end of the address space is an ordinary lack of memory', () => {
    for (const size of [4 * GIB - address, 2 * GIB, 4 * GIB - 200, 4 * GIB - 1]) {
      expectRefusal(op, 'OUT_OF_MEMORY', () => op.workspace(size));
    }
    expect(ballast[0].disposed).toBe(false);
    expect(op.ones([2]).sum().item()).toBe(2);
  });
});
