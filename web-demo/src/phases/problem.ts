// Says what went wrong in a visitor's terms: where, with what they typed, and what to do.
import type { ErrorCode, OplaneError } from 'oplane';
import { formatBytes, quote } from '../shared/format.ts';

export const MOST_MEMORY = 2 ** 30;

export interface Problem {
  message: string;
  /** The index of the call, and the name of its parameter, where they are known. */
  call?: number;
  field?: string;
}

/** An argument as the visitor gave it. */
export interface Field {
  call: number;
  operator: string;
  name: string;
  text: string;
}

/** An error whose message is ready for the visitor. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** '“x” in the dim of sum', or with a `part`, '“4,x” in the shape of sum's input'. */
function locate({ operator, name, text }: Field, part?: string): string {
  const place = part ? `${part} of ${operator}'s ${name}` : `${name} of ${operator}`;
  return `${quote(text)} in the ${place}`;
}

export function refuse(field: Field, complaint: string, part?: string): never {
  const message = `${locate(field, part)} ${complaint}`;
  throw new Refusal({ message, call: field.call, field: field.name });
}

const TOO_LARGE = `needs more than the ${formatBytes(MOST_MEMORY)} of memory that this page uses. Try smaller sizes.`;

const ADVICE: Partial<Record<ErrorCode, string>> = {
  UNSUPPORTED_DTYPE: 'Choose another dtype: “Routing by dtype” shows those that it takes.',
  SHAPE_MISMATCH: 'Change a shape so that they fit.',
  SINGULAR_MATRIX: 'The layout “definite” gives a matrix that will do.',
  NOT_POSITIVE_DEFINITE: 'The layout “definite” gives a matrix that will do.',
};

/** Explains why the library could not make the tensor whose shape is `field`. */
export function refuseShape(field: Field, error: unknown): never {
  const isTooLarge = (error as OplaneError).code === 'OUT_OF_MEMORY';
  const complaint = 'cannot be made with this dtype and layout. Change one of the three.';
  refuse(field, isTooLarge ? TOO_LARGE : complaint, 'shape');
}

/** Explains an error of the call at `call`, whose arguments other than tensors are `fields`. */
export function explain(error: unknown, call?: number, fields: Field[] = []): Problem {
  if (error instanceof Refusal) return error.problem;
  const { code, message } = error as OplaneError;
  if (code === 'OUT_OF_MEMORY') {
    const typed = fields.map(({ name, text }) => `${name} ${quote(text)}`).join(', ');
    const subject = typed ? `${fields[0].operator} with ${typed}` : 'This chain';
    return { message: `${subject} ${TOO_LARGE}`, call };
  }

  const said = `${code ?? 'Error'}: ${message.replace('plan.run: ', '')}`;
  if (said.includes('known only when the plan runs')) {
    const advice =
      'An earlier call, such as maskedSelect, gives a size that the data decides. Remove either.';
    return { message: `${said.split(';')[0]}. ${advice}`, call };
  }

  // The library's messages name the argument at fault before any other.
  const name = /'(\w+)'/.exec(message)?.[1];
  const field = fields.find((other) => other.name === name);
  const advice = field ? `Change ${locate(field)}.` : ADVICE[code];
  return {
    message: `${said}. ${advice ?? 'Change its arguments, or the call before it.'}`,
    call,
    field: name,
  };
}
