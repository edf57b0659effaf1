// Turns a setup into a program.
import type { OperatorInfo } from 'oplane';
import { quote } from '../shared/format.ts';
import {
  type Expression,
  invoke,
  list,
  literal,
  member,
  OP,
  record,
  variable,
} from './expression.ts';
import { type Input, inputOf } from './inputs.ts';
import { type Field, Refusal } from './problem.ts';
import { type Call, type Catalogue, dtypesIn, isTensor, MOST_CALLS, receiverOf } from './setup.ts';
import { argumentOf } from './suggestions.ts';
import { valueOf } from './values.ts';

/** One call of the chain. */
export interface Statement {
  operator: OperatorInfo;
  /** The variable that holds its result. */
  name: string;
  /** From `op`, the inputs and earlier results. */
  expression: Expression;
  /** The tensor that it takes from the call before. */
  previous?: Expression;
  /** The arguments that promote to the dtype by which it is routed. */
  operands: Expression[];
  /** Those of its arguments that are not made tensors. */
  fields: Field[];
}

export interface Program {
  /** By their variables' names. */
  inputs: Map<string, Input>;
  statements: Statement[];
}

/** A plan cannot give a JavaScript value. */
export const isPlannable = ({ operator }: Statement) => operator.returns !== 'boolean';

/** The first tensor of a result that may have several. */
function firstTensor(result: Expression, call: Call, { returns }: OperatorInfo): Expression {
  const [, condition, several] = /^(?:(\w+) \? )?(\{.*\}|Tensor\[\])?/.exec(returns)!;
  const isOn = (option?: string) =>
    !option || !['', 'false'].includes(call.args[option]?.trim() ?? '');
  if (!several || !isOn(condition)) return result;
  if (several === 'Tensor[]') return member(result, 0);
  // A field may have to be asked for, and one that is left alone is returned as it is.
  const fields = [...several.matchAll(/(\w+)(?: if (\w+))?/g)].filter((field) => isOn(field[2]));
  return fields.length > 1 ? member(result, fields[0][1]) : result;
}

/** How many tensors a list gets: two, unless an equation says otherwise. */
const lengthOfList = (fields: Field[]) =>
  fields.find(({ name }) => name === 'equation')?.text.split(',').length ?? 2;

function statementOf(
  call: Call,
  index: number,
  catalogue: Catalogue,
  previous: Expression | undefined,
  inputs: Program['inputs'],
): Statement {
  const operator = catalogue.get(call.name)!;
  const dtypes = dtypesIn(catalogue);
  const declare = (field: Field) => {
    let { name } = field;
    for (let n = 2; inputs.has(name); n++) name = field.name + n;
    inputs.set(name, inputOf(field, inputs.size + 1, dtypes));
    return variable(name);
  };

  let receiver: Expression | undefined;
  const [positionals, omitted, operands]: Expression[][] = [[], [], []];
  const options: Record<string, Expression> = {};
  const fields: Field[] = [];
  for (const parameter of operator.parameters) {
    const { name, type, positional, fallback } = parameter;
    const text = argumentOf(call, operator, parameter).trim();
    const field = { call: index, operator: operator.name, name, text };
    const chained = parameter === receiverOf(operator) ? previous : undefined;
    if (!chained && text === '') {
      if (!parameter.optional) {
        const message = `The ${name} of ${operator.name} is empty. Give it a value.`;
        throw new Refusal({ message, call: index, field: name });
      }
      // It keeps its place if a later one is given.
      const standIn = () => valueOf(parameter, { ...field, text: fallback }, dtypes);
      if (positional) omitted.push(fallback ? standIn() : literal(undefined));
      continue;
    }

    const isMade = chained || (isTensor(parameter) && text.includes(':'));
    const make = () => chained ?? (isMade ? declare(field) : valueOf(parameter, field, dtypes));
    const items = Array.from({ length: type === 'Tensor[]' ? lengthOfList(fields) : 1 }, make);
    const value = type === 'Tensor[]' ? list(items) : items[0];
    if (!isMade) fields.push(field);
    if (isTensor(parameter) && positional && !parameter.shorthand) operands.push(items[0]);

    const hasMethod = operator.method || !operator.function;
    if (name === 'input' && hasMethod && isMade) receiver = value;
    else if (positional) positionals.push(...omitted.splice(0), value);
    else options[name] = value;
  }

  if (Object.keys(options).length > 0) positionals.push(record(options));
  const method = operator.function || operator.method ? operator.name : `${operator.name}_`;
  const expression = invoke(receiver ?? OP, method, ...positionals);
  return { operator, name: `result${index + 1}`, expression, previous, operands, fields };
}

/** Why the operator `name` cannot come after `earlier`, if it cannot. */
function objectionTo(name: string, earlier: Statement[], catalogue: Catalogue): string | undefined {
  const [operator, last] = [catalogue.get(name), earlier.at(-1)];
  if (!operator) return `There is no operator ${quote(name)}. Choose one from the list.`;
  if (!last) return undefined;
  if (earlier.length === MOST_CALLS) return `A chain has at most ${MOST_CALLS} calls. Remove some.`;
  if (!isPlannable(last)) {
    return `${last.operator.name} gives true or false, so ${name} cannot follow it. Remove either.`;
  }
  if (receiverOf(operator)) return undefined;
  return `${name} takes no tensor, so it can only come first. Choose another operator.`;
}

export function programOf(calls: Call[], catalogue: Catalogue): Program {
  const { inputs, statements }: Program = { inputs: new Map(), statements: [] };
  let previous: Expression | undefined;
  calls.forEach((call, index) => {
    const message = objectionTo(call.name, statements, catalogue);
    if (message) throw new Refusal({ message, call: index });
    const statement = statementOf(call, index, catalogue, previous, inputs);
    statements.push(statement);
    previous = firstTensor(variable(statement.name), call, statement.operator);
  });
  return { inputs, statements };
}
