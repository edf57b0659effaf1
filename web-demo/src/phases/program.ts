// Turns a setup into a program.
import type { OperatorInfo } from 'oplane';
import { type Expression, invoke, list, member, record, variable } from './expression.ts';
import { OP, tensorOf, valueOf } from './inputs.ts';
import { type Call, type Catalogue, isTensor, receiverOf, type Setup } from './setup.ts';
import { argumentOf } from './suggestions.ts';

export interface Program {
  /** How each input is made, by its variable's name. */
  inputs: Map<string, Expression>;
  /** The result, from `op` and those variables. */
  body: Expression;
  /** False if the result is a JavaScript value, which a plan cannot give. */
  plannable: boolean;
}

/** The first tensor of a result that may have several. */
function firstTensor(result: Expression, call: Call, { returns }: OperatorInfo): Expression {
  const [, condition, several] = /^(?:(\w+) \? )?(\{.*\}|Tensor\[\])?/.exec(returns)!;
  const isOn = (option?: string) => !option || !['', 'false'].includes(call.args[option] ?? '');
  if (!several || !isOn(condition)) return result;
  if (several === 'Tensor[]') return member(result, 0);
  // A field may have to be asked for, and one that is left alone is returned as it is.
  const fields = [...several.matchAll(/(\w+)(?: if (\w+))?/g)].filter((field) => isOn(field[2]));
  return fields.length > 1 ? member(result, fields[0][1]) : result;
}

function callOf(
  call: Call,
  operator: OperatorInfo,
  previous: Expression | undefined,
  inputs: Program['inputs'],
): Expression {
  const declare = (wanted: string, text: string) => {
    let name = wanted;
    for (let n = 2; inputs.has(name); n++) name = wanted + n;
    inputs.set(name, tensorOf(wanted, text, inputs.size + 1));
    return variable(name);
  };

  let receiver: Expression | undefined;
  const positionals: Expression[] = [];
  const options: Record<string, Expression> = {};
  for (const parameter of operator.parameters) {
    const { name, type } = parameter;
    const text = argumentOf(call, operator, parameter).trim();
    const chained = parameter === receiverOf(operator) ? previous : undefined;
    const isMade = isTensor(parameter) && text.includes(':');
    if (!chained && text === '') {
      if (parameter.optional) continue;
      throw new Error(`${operator.name} needs a value for ${name}`);
    }

    let value = chained ?? (isMade ? declare(name, text) : valueOf(parameter, text));
    if (type === 'Tensor[]') value = list([value, chained ?? declare(name, text)]);
    const hasMethod = operator.method || !operator.function;
    if (name === 'input' && hasMethod && (chained || isMade)) receiver = value;
    else if (parameter.positional) positionals.push(value);
    else options[name] = value;
  }

  if (Object.keys(options).length > 0) positionals.push(record(options));
  const method = operator.function || operator.method ? operator.name : `${operator.name}_`;
  return invoke(receiver ?? OP, method, ...positionals);
}

export function programOf({ calls }: Setup, catalogue: Catalogue): Program {
  const inputs: Program['inputs'] = new Map();
  let [body, previous]: (Expression | undefined)[] = [];
  let plannable = true;
  for (const call of calls) {
    if (!plannable) throw new Error(`${call.name} cannot follow a call that gives a boolean`);
    const operator = catalogue.get(call.name)!;
    body = callOf(call, operator, previous, inputs);
    previous = firstTensor(body, call, operator);
    plannable = operator.returns !== 'boolean';
  }
  return { inputs, body: body!, plannable };
}

export function printProgram({ inputs, body, plannable }: Program, { platform }: Setup): string {
  const names = [...inputs.keys()].join(', ');
  const phases = [
    '// Phase 1',
    `const plan = op.plan(\n  (${names}) => ${body.code},\n  [${names}],\n);`,
    'const workspace = op.workspace(plan.workspaceSize);',
    '',
    '// Phase 2',
    'const result = plan.run({ workspace });',
  ];
  return [
    "import { createRuntime } from 'oplane';",
    '',
    `const op = await createRuntime({ platform: '${platform}' });`,
    ...[...inputs].map(([name, { code }]) => `const ${name} = ${code};`),
    '',
    ...(plannable ? phases : [`const result = ${body.code};`]),
    'console.log(result);',
  ].join('\n');
}
