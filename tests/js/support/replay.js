// Replays one fixture case: plainly against its expected result, then in every other form of the
// same call.
const { OplaneError } = require('../../..');
const { elementOf, mismatch } = require('./compare');
const { isHalf } = require('./dtypes');
const { Float, Refusal } = require('./fixtures');
const { HostTensor, mapLeaves, readResult } = require('./host');
const { LAYOUTS, guards, place, randomLayout, spread } = require('./layouts');

// Where a fixture gives a scale and no bound of its own.
const SCALED_ULPS = 4;
// PyTorch's float64 is the reference for float64, and has an error of its own.
const REFERENCE_ULPS = { float64: 1, complex128: 2 };

function toleranceOf({ inexact, ulps, scale, residual, anyZero, anyValues }, operator) {
  if (anyValues) return { ulps: () => Infinity };
  if (!inexact) return { anyZero };
  const bound = ulps ?? (scale ? SCALED_ULPS : operator.maxUlp);
  return {
    ulps: (dtype) => {
      if (isHalf(dtype)) return Math.min(bound, 1);
      return bound + (bound > 0 && !residual ? (REFERENCE_ULPS[dtype] ?? 0) : 0);
    },
    scale,
    residual,
    // A zero that comes of cancellation or underflow in another part has no defined sign.
    anyZero: anyZero || Boolean(scale) || Boolean(residual?.dtype.startsWith('complex')),
  };
}

/** One case on one runtime. */
class Replay {
  constructor(op, entry) {
    this.op = op;
    this.entry = entry;
    // `to`, `copy_` and their like exist as methods alone.
    this.isFunction = typeof op[entry.name] === 'function';
    this.operator = op.operators.find(({ name }) => name === entry.name) ?? { maxUlp: 0 };
  }

  /** The case's arguments as live values, with `makeTensor(host, n)` giving the nth tensor. */
  prepare(makeTensor = (host) => host.upload(this.op)) {
    let count = 0;
    const revive = (value, float) =>
      mapLeaves(value, (leaf) => {
        if (leaf instanceof HostTensor) return makeTensor(leaf, count++);
        return leaf instanceof Float ? float(leaf.value) : leaf;
      });
    const operand = (value) =>
      Number.isSafeInteger(value) ? this.op.scalar(value, 'float') : value;
    return { args: revive(this.entry.args, operand), options: revive(this.entry.options, Number) };
  }

  call({ args, options }, out) {
    if (!this.isFunction) return this.callMethod({ args, options });
    const last = out ? { ...options, out } : options;
    return this.op[this.entry.name](...args, ...(last ? [last] : []));
  }

  callMethod({ args, options }, suffix = '') {
    const { name, receiver = 0 } = this.entry;
    return args[receiver][name + suffix](
      ...args.toSpliced(receiver, 1),
      ...(options ? [options] : []),
    );
  }

  /** Runs on inputs in the layouts that `layoutOf(host, n)` picks, which must come through unchanged. */
  inLayouts(layoutOf) {
    const inputs = [];
    const call = this.prepare((host, n) => {
      inputs.push(place(this.op, host, layoutOf(host, n)));
      return inputs[n].view;
    });
    const result = readResult(this.call(call));
    for (const { base, holds } of inputs.slice(this.entry.name.endsWith('_') ? 1 : 0)) {
      fail('an input changed', mismatch(HostTensor.read(base), holds));
    }
    return result;
  }

  /** Lets `write` fill tensors like `models`, and checks that it returns them and stays inside. */
  writing(models, layout, write) {
    const placed = [];
    const targets = mapLeaves(models, (model) => {
      placed.push(place(this.op, model, layout));
      return placed.at(-1).view;
    });
    const returned = [];
    mapLeaves(write(targets), (leaf) => returned.push(leaf));
    for (const { base, view } of placed) {
      if (!returned.includes(view)) throw new Error('did not return the tensor it wrote');
      const intact = spread(HostTensor.read(view), layout);
      fail('wrote outside its output', mismatch(HostTensor.read(base), intact));
    }
    return readResult(targets);
  }

  withOut(layout) {
    const models = mapLeaves(this.entry.result, guards);
    return this.writing(models, layout, (out) => this.call(this.prepare(), out));
  }

  inPlace(layout) {
    const suffix = this.entry.name.endsWith('_') ? '' : '_';
    return this.writing(this.entry.args[0], layout, (self) => {
      const call = this.prepare((host, n) => (n === 0 ? self : host.upload(this.op)));
      return this.callMethod(call, suffix);
    });
  }

  /** Plans on blank inputs, so that a plan which read its inputs early gives a wrong result. */
  planned() {
    const inputs = [];
    this.prepare((host) => inputs.push(host.upload(this.op)));
    const blanks = inputs.map(({ shape, dtype }) => this.op.zeros(shape, { dtype }));
    const plan = this.op.plan((...live) => this.call(this.prepare((_, n) => live[n])), blanks);
    try {
      return readResult(plan.run({ inputs }));
    } finally {
      plan.dispose();
    }
  }

  takesOut() {
    return this.isFunction && typeof this.entry.result === 'object' && !this.operator.view;
  }

  /** The other forms that this call can take, as `[group, label, run]`. */
  variants() {
    const { name, args, result, receiver = 0, skip = [] } = this.entry;
    const { method, inPlace } = this.operator;
    const self = args[receiver];
    const hasSelf = self instanceof HostTensor;
    const givesTensors = typeof result === 'object';
    const layouts = Object.keys(LAYOUTS).filter((layout) => layout !== 'dense');
    const variants = layouts.map((layout) => [
      'layouts',
      layout,
      () => this.inLayouts(() => layout),
    ]);
    variants.push([
      'layouts',
      'mixed',
      () => this.inLayouts((_, n) => layouts[(n + 1) % layouts.length]),
    ]);

    for (const layout of ['dense', 'strided', 'transposed']) {
      if (this.takesOut()) {
        variants.push(['out', layout, () => this.withOut(layout)]);
      }
      const fits = hasSelf && self.dtype === result.dtype && `${self.shape}` === `${result.shape}`;
      if ((inPlace || name.endsWith('_')) && receiver === 0 && fits) {
        variants.push(['inPlace', layout, () => this.inPlace(layout)]);
      }
    }
    if (method && hasSelf) {
      variants.push(['method', 'dense', () => readResult(this.callMethod(this.prepare()))]);
    }
    if (givesTensors) variants.push(['plan', 'dense', () => this.planned()]);
    return variants.filter(([group]) => !skip.includes(group));
  }

  checkRefusal({ code }) {
    const call = this.prepare();
    const before = this.op.memory();
    let result;
    try {
      result = this.call(call);
    } catch (error) {
      if (!(error instanceof OplaneError) || (code && error.code !== code)) {
        throw new Error(`expected ${code}, got ${error.code}: ${error.message}`, { cause: error });
      }
      const { tensors, bytes } = this.op.memory();
      if (tensors !== before.tensors || bytes !== before.bytes) fail('the refusal', 'leaked');
      return;
    }
    throw new Error(
      `expected ${code ?? `an error (${this.entry.reason})`}, got ${readResult(result)}`,
    );
  }

  /** A brief case tries one variant, picked by `turn`. With `dice`, half take random views. */
  chooseVariants(turn, dice) {
    const { name, brief, skip = [] } = this.entry;
    if (dice?.oneIn(2) && !skip.includes('layouts')) {
      // What is written must not be an expanded view.
      const layoutOf = (host, n) =>
        n === 0 && name.endsWith('_') ? 'strided' : randomLayout(host, dice);
      return [['layouts', 'random', () => this.inLayouts(layoutOf)]];
    }
    const variants = this.variants();
    return brief ? [variants[turn % variants.length]] : variants;
  }

  /** Throws on the first disagreement. */
  check(turn, dice) {
    const { result, elementwise } = this.entry;
    if (result instanceof Refusal) return this.checkRefusal(result);
    const tolerance = toleranceOf(this.entry, this.operator);
    const plain = readResult(this.call(this.prepare()));
    fail('result', this.withOperands(mismatch(plain, result, tolerance)));

    for (const [group, label, run] of this.chooseVariants(turn, dice)) {
      // Elementwise results have the same bits in any form; others may sum in another order.
      const compare = (actual) =>
        elementwise ? mismatch(actual, plain) : mismatch(actual, result, tolerance);
      fail(
        `${group} (${label})`,
        attempt(() => this.withOperands(compare(run()))),
      );
    }
  }

  /** Adds the elementwise operands behind the element that `problem` names. */
  withOperands(problem) {
    const { args, result, elementwise } = this.entry;
    const index = Number(/^element (\d+)/.exec(problem)?.[1]);
    if (!elementwise || Number.isNaN(index)) return problem;
    const operands = args
      .filter((arg) => arg instanceof HostTensor)
      .map((host) => elementOf(host, broadcastIndex(index, result.shape, host.shape)));
    return `${problem}, for ${operands.join(' and ')}`;
  }
}

/** Where element `index` of a result of shape `from` comes from in an operand of shape `to`. */
function broadcastIndex(index, from, to) {
  let [rest, position, stride] = [index, 0, 1];
  for (let back = 1; back <= to.length; back++) {
    position += ((rest % from.at(-back)) % to.at(-back)) * stride;
    rest = Math.floor(rest / from.at(-back));
    stride *= to.at(-back);
  }
  return position;
}

function fail(context, problem) {
  if (problem) throw new Error(`${context}: ${problem}`);
}

/** What `action` returns, or the message of what it throws. */
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.message;
  }
}

function describeCall({ name, args, options }) {
  const text = mapLeaves(options ? [...args, options] : args, String);
  return `${name}(${JSON.stringify(text).slice(1, -1).replaceAll('"', '')})`;
}

/** Replays `cases` and returns a line for each that fails. */
function replay(op, cases, dice) {
  return cases.flatMap((entry, turn) => {
    const problem = attempt(() => op.scope(() => new Replay(op, entry).check(turn, dice)));
    return problem ? [`${describeCall(entry)} → ${problem}`] : [];
  });
}

module.exports = { Replay, replay };
