// Operators of a user's own. Checked by tsc both as an ES module and as CommonJS.
import type { Elements, Runtime, Tensor } from 'oplane';

declare module 'oplane' {
  interface OperatorFunctions {
    cube(input: Tensor): Tensor;
  }
  interface TensorMethods {
    cube(): Tensor;
  }
}

export function fromAModule(op: Runtime, x: Tensor): Tensor {
  // @ts-expect-error It takes a tensor.
  op.cube('x');
  return op.cube(x.log1p().cube()).cube().neg();
}

export function withUntypedOptions(op: Runtime, x: Tensor): Tensor {
  const scale = op.define({
    name: 'scale',
    infer: ([input]) => input,
    run: ([input], [result], { by }) => {
      for (let i = 0; i < input.data.length; i++) result.data[i] = input.data[i] * by + 1;
      for (const value of input.data) result.data[0] += Math.abs(value);
      input.data.forEach((value, i) => (result.data[i] += value));
      result.data.fill(input.data.reduce((sum, value) => sum + value, 0));
      result.data.set(input.data.subarray(1));
      if (input.dtype === 'float32') input.data satisfies Float32Array;
      // @ts-expect-error It is a typed array.
      result.data.push(1);
    },
  });
  // @ts-expect-error Inputs are tensors.
  scale(1, {});
  // @ts-expect-error There is one result.
  scale(x, { out: [x] });
  return scale(scale(x), x, { by: 2, out: x });
}

export function withTypedOptions(op: Runtime, x: Tensor): Tensor[] {
  const fromRun = op.define({
    name: 'fromRun',
    infer: ([c], options) => ({ shape: options.shape ?? c.shape, dtype: 'int32' }),
    run: (_, [counts], { limit }: { limit: number }) => {
      counts.data satisfies Int32Array;
      counts.data[0] = limit;
      // @ts-expect-error An int32 is not a bigint.
      counts.data[0] = 1n;
    },
  });
  // @ts-expect-error The option is required.
  fromRun(x);
  // @ts-expect-error It is a number.
  fromRun(x, { limit: 'many' });
  // @ts-expect-error There is no such option.
  fromRun(x, { limit: 1, limt: 2 });

  const fromInfer = op.define({
    name: 'fromInfer',
    infer: (_, { count = 1 }: { count?: number }) => ({ shape: [count], dtype: 'int64' }),
    run: (_, [result], options) => {
      result.data[0] = BigInt(options.count ?? 1);
      // @ts-expect-error There is no such option.
      void options.limit;
    },
  });
  return [fromRun(x, { limit: 1, out: x }), fromInfer(), fromInfer({ count: 2 })];
}

export function withSeveralResults(op: Runtime, x: Tensor): Tensor[] {
  const pair = op.define({
    name: 'pair',
    infer: ([input]) => [input, { shape: [], dtype: 'float64' }],
    run: (_, [same, total]) => {
      total satisfies Elements<'float64'>;
      total.data[0] = same.data[0];
    },
  });
  const both: [Tensor, Tensor] = pair(x, { out: [x, x] });
  // @ts-expect-error There are two results.
  pair(x)[2].abs();
  // @ts-expect-error So there are two outs.
  pair(x, { out: x });

  const each = op.define({ name: 'each', infer: (inputs) => inputs, run: () => {} });
  return each(...op.plan((t) => pair(t), [x]).run(), ...both);
}

export function withWrongDefinitions(op: Runtime): void {
  // @ts-expect-error There is no such dtype.
  op.define({ name: 'a', infer: () => ({ shape: [1], dtype: 'float8' }), run: () => {} });
  // @ts-expect-error It must be synchronous.
  op.define({ name: 'b', infer: async ([x]) => x, run: () => {} });
  // @ts-expect-error Phase 1 sees no data.
  op.define({ name: 'c', infer: ([x]) => (void x.data, x), run: () => {} });
}
