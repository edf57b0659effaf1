// Modules other than the package's own, made by renaming things in its bytes.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { createRuntime, OplaneError, Tensor } = require('oplane');
const { expectRefusal } = require('../support/runtime');

/** A module of the package's with `from` replaced by `to`, which is no longer. */
function renamed(from, to, file = 'oplane.wasm') {
  const text = readFileSync(join(__dirname, '../../../dist', file), 'latin1');
  expect(text).toContain(from);
  return Buffer.from(text.replaceAll(from, to.padEnd(from.length, '\0')), 'latin1');
}

const withBitwiseOrAs = (name, file) => renamed('bitwiseOr\0', name, file);

async function expectLoadFailure(options, message) {
  const error = await createRuntime(options).catch((reason) => reason);
  expect(error).toBeInstanceOf(OplaneError);
  expect(error).toMatchObject({ code: 'LOAD_FAILED', message: expect.stringMatching(message) });
}

describe('the interface version', () => {
  test('of a later module is refused', () =>
    expectLoadFailure(
      { wasm: renamed('oplane_interface_1', 'oplane_interface_9') },
      /interface version is 9, and the package's is 1; build it again/,
    ));

  test('must be there', () =>
    expectLoadFailure(
      { wasm: renamed('oplane_interface_1', 'something_else_too') },
      /interface version is 0 \(none\), and the package's is 1/,
    ));
});

describe.each([1, 2])('with %i threads, a module with other operators', (threads) => {
  let own, other;
  beforeAll(async () => {
    own = await createRuntime();
    other = await createRuntime({
      threads,
      wasm: withBitwiseOrAs('either'),
      threadsWasm: withBitwiseOrAs('either', 'oplane-threads.wasm'),
    });
  });
  afterAll(() => other.dispose());

  test('lists its own', () => {
    const names = (op) => op.operators.map(({ name }) => name);
    const expected = names(own).map((name) => (name === 'bitwiseOr' ? 'either' : name));
    expect(new Set(names(other))).toEqual(new Set(expected));
  });

  test('has a function and methods for one that it adds', () => {
    const x = other.tensor([1n, 4n]);
    expect(other.either(x, 2).toArray()).toEqual([3n, 6n]);
    expect(x.either(8).toArray()).toEqual([9n, 12n]);
    expect(x.either_(1)).toBe(x);
    expect(x.toArray()).toEqual([1n, 5n]);
    expect(own.either).toBeUndefined();
  });

  test('reads from it what each operator returns', () => {
    const x = other.tensor([3, 1, 2]);
    expect(x.max().item()).toBe(3);
    expect(x.max({ dim: 0 }).indices.item()).toBe(0n);
    expect(x.split(2)).toHaveLength(2);
    expect(x.equal(x)).toBe(true);
  });

  test('says that an operator was left out', () => {
    const [x, y] = [other.tensor([1n]), own.tensor([1n])];
    const messageOf = (op, call) => expectRefusal(op, 'MISSING_OPERATOR', call).message;
    const leftOut = /^bitwiseOr_?: .* left out of this runtime's module; .*'bitwiseOr'/;
    expect(messageOf(other, () => other.bitwiseOr(x, 2))).toMatch(leftOut);
    expect(messageOf(other, () => x.bitwiseOr(2))).toMatch(leftOut);
    expect(messageOf(other, () => x.bitwiseOr_(2))).toMatch(leftOut);
    expect(messageOf(other, () => other.plan((t) => t.bitwiseOr(2), [x]))).toMatch(leftOut);
    expect(messageOf(own, () => y.either(2))).toMatch(/^either: .* left out/);
  });
});

test("a shared method follows the declaration in each tensor's module", async () => {
  const wasm = renamed('alpha: Scalar', 'gamma: Scalar');
  const [own, other] = await Promise.all([createRuntime(), createRuntime({ wasm })]);
  const expected = (op) => () => op.ones([1]).add(1, { beta: 1 });
  for (let turn = 0; turn < 2; turn++) {
    expect(expected(own)).toThrow('one of alpha, out');
    expect(expected(other)).toThrow('one of gamma, out');
  }
});

test.each([
  ['plan', 'Runtime'],
  ['dispose', 'Runtime'],
  ['operators', 'Runtime'],
  ['then', 'Runtime'],
  ['toString', 'Runtime'],
  ['__proto__', 'Runtime'],
  ['shape', 'Tensor'],
  ['data', 'Tensor'],
  ['item', 'Tensor'],
])('an operator cannot be named %s', async (name, owner) => {
  const members = () => Object.entries(Object.getOwnPropertyDescriptors(Tensor.prototype));
  const before = members();
  await expectLoadFailure({ wasm: withBitwiseOrAs(name) }, `'${name}' is taken by ${owner}`);
  expect(members()).toEqual(before);
});

test("nor after one of a tensor's own fields", async () => {
  const fields = Object.keys((await createRuntime()).ones([1]));
  expect(fields).not.toHaveLength(0);
  for (const field of fields) {
    await expectLoadFailure({ wasm: withBitwiseOrAs(field) }, `'${field}' is taken by Tensor`);
  }
});
