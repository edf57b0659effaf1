// What the visitor has chosen, and how the address holds it.
import type { OperatorInfo, ParameterInfo, Platform } from 'oplane';

export const PLATFORMS: Platform[] = ['simd128', 'scalar', 'ascend910', 'ascend910b', 'ascend950'];
export const LAYOUTS = [
  'contiguous',
  'transposed',
  'strided',
  'reversed',
  'broadcast',
  'definite',
  'positions',
] as const;
export const MOST_CALLS = 8;

export type Catalogue = Map<string, OperatorInfo>;

export interface Call {
  name: string;
  /**
   * The text of each argument that is not at its suggested value. A tensor is written as
   * 'dtype:shape:layout', and '' leaves the argument out.
   */
  args: Record<string, string>;
}

/** A chain of calls, in which each takes the result of the one before. */
export interface Setup {
  platform: Platform;
  calls: Call[];
}

export const EXAMPLES = {
  Fusion:
    'calls=mul,log1p,softmax,cumsum,maskedSelect&0.input=float16:256,256:transposed&0.other=float32:256:contiguous',
  'Dense layer':
    'calls=matmul,add,gelu,logSoftmax&0.input=float32:64,256:contiguous&1.other=float32:256:contiguous',
  'Two engines':
    'platform=ascend910&calls=bitwiseOr,log1p,maskedSelect&0.input=int32:256,256:contiguous',
  Refusal: 'calls=bitwiseOr&0.input=float32:256,256:contiguous',
};

export const isTensor = ({ type }: ParameterInfo) => type.startsWith('Tensor');

/** The parameter that takes the result of the call before, if the operator has one. */
export function receiverOf({ parameters }: OperatorInfo): ParameterInfo | undefined {
  const tensors = parameters.filter((parameter) => isTensor(parameter) && parameter.positional);
  return tensors.find(({ name }) => name === 'input') ?? tensors[0];
}

/** Whatever in the address is not understood gives way to a default. */
export function readSetup(parameters: URLSearchParams, catalogue: Catalogue): Setup {
  const names = (parameters.get('calls') ?? '').split(',').slice(0, MOST_CALLS);
  if (!names.every((name) => catalogue.has(name))) {
    return readSetup(new URLSearchParams(EXAMPLES.Fusion), catalogue);
  }
  const calls = names.map((name, i) => {
    const args: Call['args'] = {};
    for (const parameter of catalogue.get(name)!.parameters) {
      const text = parameters.get(`${i}.${parameter.name}`);
      if (text !== null) args[parameter.name] = text;
    }
    return { name, args };
  });
  const platform = PLATFORMS.find((name) => name === parameters.get('platform')) ?? PLATFORMS[0];
  return { platform, calls };
}

export function writeSetup({ platform, calls }: Setup): Record<string, string> {
  const args = calls.flatMap(({ args }, i) =>
    Object.entries(args).map(([name, text]) => [`${i}.${name}`, text]),
  );
  return { platform, calls: calls.map(({ name }) => name).join(), ...Object.fromEntries(args) };
}
