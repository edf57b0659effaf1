// What the wrapper knows of a module's operators.

/** An operator's name, and the letter of each `Form` that it has. The module calls it by position. */
export type Declaration = [name: string, forms: string];

/** One way of calling an operator, by its letter: `op.name()`, `x.name()` or `x.name_()`. */
export const enum Form {
  Function = 'f',
  Method = 'm',
  InPlace = 'i',
}

const FORMS = [Form.Function, Form.Method, Form.InPlace];

/** Calls `visit` for each function and method that the operators have. */
export function forEachMember(
  declarations: readonly Declaration[],
  visit: (member: string, form: Form) => void,
): void {
  for (const [name, forms] of declarations) {
    for (const form of FORMS) {
      if (forms.includes(form)) visit(form === Form.InPlace ? `${name}_` : name, form);
    }
  }
}

/** The fields of an object are each `name` or `name if option`; the last may be a list, `name[]`. */
export type Returns = 'Tensor' | 'Tensor[]' | 'boolean' | string[];

/** Without the parameter `condition`, or with false for it, an operator returns one tensor. */
export function parseReturns(text: string): { returns: Returns; condition?: string } {
  const [, condition, kind] = /^(?:(\w+) *\? *)?(.*?)(?: *: *Tensor)?$/.exec(text) as string[];
  return {
    returns: (kind[0] === '{' ? kind.match(/\w+(\[]| if \w+)?/g) : kind) as Returns,
    condition,
  };
}
