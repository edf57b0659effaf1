// JavaScript that can be both printed and run, so that the code on show is the code that ran. The
// page's Content Security Policy may forbid eval.

/** The values of the variables. */
export type Scope = Record<string, unknown>;

export interface Expression {
  code: string;
  evaluate(scope: Scope): unknown;
}

const codeOf = (items: Expression[]) => items.map(({ code }) => code).join(', ');

export const variable = (name: string): Expression => ({
  code: name,
  evaluate: (scope) => scope[name],
});

export const OP = variable('op');

export const list = (items: Expression[]): Expression => ({
  code: `[${codeOf(items)}]`,
  evaluate: (scope) => items.map((item) => item.evaluate(scope)),
});

export function literal(
  value: string | number | bigint | boolean | number[] | undefined,
): Expression {
  if (Array.isArray(value)) return list(value.map(literal));
  let code = Object.is(value, -0) ? '-0' : String(value);
  if (typeof value === 'bigint') code += 'n';
  if (typeof value === 'string') code = `'${value.replace(/['\\]/g, '\\$&')}'`;
  return { code, evaluate: () => value };
}

export function record(fields: Record<string, Expression>): Expression {
  const entries = Object.entries(fields);
  const written = entries.map(([name, { code }]) => (name === code ? name : `${name}: ${code}`));
  return {
    code: `{ ${written.join(', ')} }`,
    evaluate: (scope) =>
      Object.fromEntries(entries.map(([name, value]) => [name, value.evaluate(scope)])),
  };
}

export const member = (object: Expression, key: string | number): Expression => ({
  code: typeof key === 'number' ? `${object.code}[${key}]` : `${object.code}.${key}`,
  evaluate: (scope) => (object.evaluate(scope) as Scope)[key],
});

export const invoke = (object: Expression, method: string, ...args: Expression[]): Expression => ({
  code: `${object.code}.${method}(${codeOf(args)})`,
  evaluate(scope) {
    const receiver = object.evaluate(scope) as Record<string, (...args: unknown[]) => unknown>;
    return receiver[method](...args.map((argument) => argument.evaluate(scope)));
  },
});
