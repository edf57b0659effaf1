// The text of oplane.d.ts, for a module that `npm run build:module` built.
import { operatorInterfaces } from './operator-types.mjs';

/** `standard` are the operators that the package's own types know. */
export function moduleTypes(operators, standard) {
  const added = operators.filter(({ name }) => !standard.some((other) => other.name === name));
  const functions = operators.filter((operator) => operator.function);
  const extension = `
declare module 'oplane' {
${operatorInterfaces(added).replace(/^(?=.)/gm, '  ')}
}
`;
  return `// The types of the oplane.wasm beside this file. Written by \`npm run build:module\`.
import type { ${added.length > 0 ? 'DType, IndexArray, Operand, Releasable, Scalar, Subscript, Tensor, ValueArray, ' : ''}OperatorFunctions, Runtime as AnyRuntime } from 'oplane';
${added.length > 0 ? extension : ''}
/** The operators that the module has as functions. */
export type FunctionName =
${functions.map(({ name }) => `  | '${name}'`).join('\n')};

/** A runtime on this module: \`const op: Runtime = await createRuntime({ wasm })\`. */
export type Runtime = Omit<AnyRuntime, keyof OperatorFunctions> &
  Pick<OperatorFunctions, FunctionName>;
`;
}
