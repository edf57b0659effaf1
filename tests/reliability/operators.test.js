// Calls every operator, in every form, with arguments made from its parameters and then spoilt.
const { createRuntime } = require('oplane');
const { liveMemory } = require('../js/support/runtime');
const { Dice } = require('./support/dice');
const { Judge } = require('./support/judge');
const { lengthOf, NO_TIME_LIMIT, report } = require('./support/settings');
const { Values } = require('./support/values');

const CALLS = lengthOf('OPLANE_BAD_CALLS', 10_000);

function randomCall(operator, values) {
  const { op, dice } = values;
  const { name, parameters } = operator;
  const form = dice.pick(['function', 'method', 'inPlace'].filter((key) => operator[key]));
  const spoilt = dice.below(parameters.length + 1);
  const args = [];
  const options = {};
  let self = op;
  parameters.forEach((parameter, i) => {
    const isSpoilt = i === spoilt || dice.oneIn(12);
    if (parameter.name === 'input' && form !== 'function') return void (self = values.tensor());
    if (!isSpoilt && (parameter.optional || parameter.fallback) && dice.oneIn(2)) return;
    const value = isSpoilt ? values.wrong(parameter.type) : values.ofType(parameter.type);
    if (parameter.positional) args.push(value);
    else options[parameter.name] = value;
  });
  if (dice.oneIn(10)) options.out = values.wrong('Tensor');
  if (Object.keys(options).length > 0) args.push(options);
  if (dice.oneIn(30)) args.push(values.wrong());

  const key = form === 'inPlace' ? `${name}_` : name;
  const call = () => self[key](...args);
  const planned = dice.oneIn(5);
  return {
    action: planned ? () => op.scope(() => void op.plan(() => void call()).run()) : call,
    text: `${planned ? 'planned ' : ''}${key} ${values.show(self === op ? args : [self, args])}`,
  };
}

test.each(['simd128', 'scalar'])(
  'on %s, a call with bad arguments fails cleanly',
  async (platform) => {
    const op = await createRuntime({ platform, maxMemory: 2 ** 23 });
    const values = new Values(op, await createRuntime(), new Dice());
    const judge = new Judge();
    const tryOne = (operator) => {
      const { action, text } = randomCall(operator, values);
      judge.call(op, text, action);
    };
    for (let calls = 0; calls < CALLS / 2; calls += op.operators.length) {
      judge.watch(() => op.operators.forEach((operator) => op.scope(() => tryOne(operator))));
    }
    report('OPLANE_BAD_CALLS', judge.outcomes);
    expect(judge.faults.slice(0, 20)).toEqual([]);
    expect(liveMemory(op)).toEqual({ tensors: 0, bytes: 0 });
    // Otherwise the calls would be testing little but the first check.
    expect(judge.outcomes.accepted).toBeGreaterThan(CALLS / 20);
  },
  NO_TIME_LIMIT,
);
