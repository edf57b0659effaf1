// Gives runtimes and tensors a function or method for each operator. All runtimes share
// Tensor.prototype, though their modules may differ, so a member finds its operator when called.
import type { Context } from './bridge/context.ts';
import { type Declaration, Form, forEachMember } from './bridge/declarations.ts';
import type { OperatorInfo } from './bridge/operator-info.ts';
import { Caller } from './caller.ts';
import { refuseValue } from './checks.ts';
import { OplaneError } from './errors.ts';
import { DECLARATIONS, type OperatorFunctions } from './operators.generated.ts';
import { Tensor } from './tensor.ts';

// Taken although a runtime lacks them: `await` and JSON.stringify would call them.
const HOOKS = ['then', 'toJSON'];
const TENSOR_FIELDS = ['context', 'state'];

/** The members of Tensor.prototype that are operators, of any module so far. */
const methods = new Set<string>();
/** For each runtime, by a member's key. */
const callers = new WeakMap<readonly Declaration[], Map<string, Caller>>();

const keyOf = (member: string, form: Form) => (form === Form.Function ? member : `.${member}`);

export const describeOperator = (context: Context, index: number, caller: string): OperatorInfo =>
  context.json(context.native.describeOperator(index), caller);

function newCaller(context: Context, member: string, form: Form): Caller {
  const { declarations } = context;
  const name = form === Form.InPlace ? member.slice(0, -1) : member;
  const index = declarations.findIndex(([own, forms]) => own === name && forms.includes(form));
  if (index >= 0) {
    return new Caller(declarations, index, describeOperator(context, index, member), form);
  }
  throw new OplaneError(
    'MISSING_OPERATOR',
    `${member}: the operator was left out of this runtime's module; build one that includes '${name}', and pass it to createRuntime`,
  );
}

function callerOf(context: Context, member: string, form: Form): Caller {
  const { declarations } = context;
  const known = callers.get(declarations) ?? new Map<string, Caller>();
  const caller = known.get(keyOf(member, form)) ?? newCaller(context, member, form);
  callers.set(declarations, known.set(keyOf(member, form), caller));
  return caller;
}

function methodOf(member: string, form: Form) {
  let last: Caller | undefined;
  return function (this: unknown, ...args: unknown[]) {
    if (!(this instanceof Tensor)) refuseValue(member, 'this', this, 'a tensor');
    const { context } = this;
    if (last?.declarations !== context.declarations) last = callerOf(context, member, form);
    return last.call(context, this, args);
  };
}

function functionOf(context: Context, member: string) {
  let caller: Caller | undefined;
  return (...args: unknown[]) =>
    (caller ??= callerOf(context, member, Form.Function)).call(context, undefined, args);
}

// Unlike assignment, this keeps an object with hundreds of properties out of dictionary mode.
function define(object: object, name: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(object, name, { value, enumerable, writable: true, configurable: true });
}

/** Those of the package's own module, which exist before any runtime does. */
export function addPackageMethods(): void {
  addMethods(DECLARATIONS);
}

function addMethods(declarations: readonly Declaration[]): void {
  forEachMember(declarations, (member, form) => {
    if (form === Form.Function || methods.has(member)) return;
    methods.add(member);
    define(Tensor.prototype, member, methodOf(member, form), false);
  });
}

function checkNames(declarations: readonly Declaration[], runtime: object): void {
  const isOfTensor = (member: string) =>
    TENSOR_FIELDS.includes(member) || (member in Tensor.prototype && !methods.has(member));
  forEachMember(declarations, (member, form) => {
    const owner = form === Form.Function ? 'Runtime' : 'Tensor';
    const isTaken = form === Form.Function ? member in runtime : isOfTensor(member);
    if (!isTaken && !HOOKS.includes(member)) return;
    throw new OplaneError(
      'LOAD_FAILED',
      `createRuntime: the name of the module's operator '${member}' is taken by ${owner}; rename the operator`,
    );
  });
}

/** Adds the module's operators, and the package's too: those can then say that they are missing. */
export function addOperators<T extends object>(
  runtime: T,
  context: Context,
): T & OperatorFunctions {
  const { declarations } = context;
  checkNames(declarations, runtime);
  addMethods(declarations);
  forEachMember([...declarations, ...DECLARATIONS], (member, form) => {
    if (form !== Form.Function || member in runtime) return;
    define(runtime, member, functionOf(context, member), true);
  });
  return runtime as T & OperatorFunctions;
}
