// How the address holds a setup.
import { type Call, type Catalogue, fieldsOf, PLATFORMS, type Setup } from './setup.ts';

export const EXAMPLES = {
  Fusion:
    'calls=mul,log1p,softmax,cumsum,maskedSelect&0.input=float16:256,256:transposed&0.other=float32:256:contiguous',
  'Dense layer':
    'calls=matmul,add,gelu,logSoftmax&0.input=float32:64,256:contiguous&1.other=float32:256:contiguous',
  Convolution:
    'calls=mul,sub,conv2d,relu,maxPool2d&0.input=float32:1,16,64,64:contiguous&0.other=2&1.other=1&2.padding=1',
  'Two engines':
    'platform=ascend910&calls=bitwiseOr,log1p,maskedSelect&0.input=int32:256,256:contiguous',
  Refusal: 'calls=bitwiseOr&0.input=float32:256,256:contiguous',
};

/** A few more than a chain may have, so that a longer one is seen and refused. */
const MOST_NAMES = 16;

/** The setup, and the address's pairs that have no place in it. */
export function readSetup(address: URLSearchParams, catalogue: Catalogue) {
  const defaults = new URLSearchParams(address.has('calls') ? '' : EXAMPLES.Fusion);
  const taken = new Map<string, string | undefined>();
  const take = (key: string) => {
    taken.set(key, address.get(key) ?? defaults.get(key) ?? undefined);
    return taken.get(key);
  };

  const names = take('calls')!.split(',', MOST_NAMES);
  const calls = names.map((name, i): Call => {
    const fields = fieldsOf(catalogue.get(name), i);
    const args = fields.map((field) => [field.name, take(`${i}.${field.name}`)]);
    return { name, args: Object.fromEntries(args.filter(([, text]) => text !== undefined)) };
  });
  const setup: Setup = { platform: take('platform') ?? PLATFORMS[0], calls };
  const unused = [...address].filter(([key, text]) => taken.get(key) !== text);
  return { setup, unused: unused.map((pair) => pair.join('=')) };
}

export function writeSetup({ platform, calls }: Setup, catalogue: Catalogue) {
  const address: Record<string, string> = { platform, calls: calls.map(({ name }) => name).join() };
  calls.forEach(({ name, args }, i) => {
    for (const field of fieldsOf(catalogue.get(name), i)) {
      if (field.name in args) address[`${i}.${field.name}`] = args[field.name];
    }
  });
  return address;
}
