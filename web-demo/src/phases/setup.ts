// What the visitor has chosen. It holds text as it was given, which may mean nothing.
import type { OperatorInfo, ParameterInfo, Platform } from 'oplane';

export const PLATFORMS: Platform[] = [
  'simd128',
  'relaxed128',
  'scalar',
  'ascend910',
  'ascend910b',
  'ascend950',
];
export const LAYOUTS = [
  'contiguous',
  'transposed',
  'strided',
  'reversed',
  'broadcast',
  'definite',
  'positions',
  'sorted',
] as const;
export const MOST_CALLS = 8;

export type Catalogue = Map<string, OperatorInfo>;

export interface Call {
  name: string;
  /**
   * The text of each argument that is not at its suggested value. A tensor is written as
   * 'dtype:shape:layout', and '' leaves the argument out. Some may be left from an earlier operator.
   */
  args: Record<string, string>;
}

/** A chain of calls, in which each takes the result of the one before. */
export interface Setup {
  platform: string;
  calls: Call[];
}

export const isTensor = ({ type }: ParameterInfo) => type.startsWith('Tensor');

/** The parameter that takes the result of the call before, if the operator has one. */
export function receiverOf({ parameters }: OperatorInfo): ParameterInfo | undefined {
  const tensors = parameters.filter((parameter) => isTensor(parameter) && parameter.positional);
  return tensors.find(({ name }) => name === 'input') ?? tensors[0];
}

export const dtypesIn = (catalogue: Catalogue) => catalogue.get('clone')!.dtypes;

/** The parameters that the visitor fills in, for the call at `index`. */
export function fieldsOf(operator: OperatorInfo | undefined, index: number): ParameterInfo[] {
  if (!operator) return [];
  const chained = index > 0 ? receiverOf(operator) : undefined;
  // The package fills in the tensors among subscripts.
  return operator.parameters.filter(
    (parameter) => parameter !== chained && (parameter.positional || parameter.name !== 'tensors'),
  );
}

/** The parts of 'dtype:shape:layout', or nothing for other text. */
export function splitTensor(text: string) {
  const parts = /^([^:]*):(.*?)(?::([^:]*))?$/s.exec(text);
  return parts ? { dtype: parts[1], sizes: parts[2], layout: parts[3] || LAYOUTS[0] } : undefined;
}

/** Gives the tensor that the visitor chose for `from` to `to`, which starts the chain in its place. */
export function handOver(from: Call, to: Call, catalogue: Catalogue): void {
  const [source, target] = [from, to].map(({ name }) => {
    const operator = catalogue.get(name);
    return (operator && receiverOf(operator))?.name ?? 'input';
  });
  if (source in from.args) to.args[target] = from.args[source];
}
