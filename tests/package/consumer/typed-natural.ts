// Ported code needs no cast, `any` or non-null assertion, and its mistakes do not compile.
import { createRuntime, type Tensor } from 'oplane';

/** Compiles only if `Value` is exactly `Expected`, and so not `any`. */
declare function exactly<Expected>(): <Value extends Expected>(
  value: Value,
  ...mismatch: 0 extends 1 & Value ? [never] : [Expected] extends [Value] ? [] : [never]
) => void;

export async function ported(bytes: ArrayBuffer): Promise<void> {
  const op = await createRuntime({ numbers: 'float', defaultDtype: 'float64' });
  // @ts-expect-error A default dtype is a float.
  await createRuntime({ defaultDtype: 'int32' });
  const x = op.tensor(bytes, { dtype: 'float32', shape: [2, 2] });
  const rows = op.tensor([Int32Array.of(0, 1)]);

  exactly<Tensor>()(x.index(rows, ':', null, 0, [[1], [0]], [true, false], Int32Array.of(1)).T.mT);
  exactly<Tensor>()(x.indexPut_([rows, '::2'], [1, 2], { accumulate: true }));
  exactly<Tensor>()(
    op
      .indexPut(x, [x.gt(0)], 0)
      .view('int32')
      .view([-1]),
  );
  exactly<Tensor>()(x.indexSelect(0, [1]).quantile([0.5]));
  // @ts-expect-error An index is never undefined.
  x.index(undefined);
  // @ts-expect-error A list holds numbers or booleans.
  x.index([':']);
  // @ts-expect-error There is no such dtype.
  x.view('float');

  exactly<number>()(x.max().toNumber());
  exactly<number[][]>()(x.toNumbers(2));
  exactly<number[]>()(x.index(0).toNumbers(1));
  exactly<Float32Array>()(x.dataAs('float32'));
  const copy: Float32Array = x.toTypedArray('float32');
  x.write(x.readInto(copy)).toTypedArray('int64')[0] += 1n;
  // @ts-expect-error The array is that of the dtype.
  exactly<Float64Array>()(x.toTypedArray('float32'));
  // @ts-expect-error It takes a typed array.
  x.write([1, 2]);
  for (const row of x) exactly<Tensor>()(row);

  using arena = op.arena();
  using sorted = arena.own(x).sort();
  using parts = x.split(1);
  exactly<Tensor>()(op.keep(sorted).indices);
  exactly<Tensor>()(arena.own(parts)[0]);
  // @ts-expect-error A number has nothing to dispose of.
  arena.own(7);

  using plan = op.plan((a) => a.sort(), [x]);
  using planned = plan.run({ out: { values: x, indices: rows } });
  exactly<Tensor>()(planned.values);

  using best = op.compile((a: Tensor, k: number) => ({ top: a.topk(k).values }), { maxPlans: 4 });
  using result = best(x, 1);
  exactly<Tensor>()(result.top);
  exactly<Tensor>()(op.compile((a, b) => a.add(b))(x, x));
  // @ts-expect-error The second argument is a number.
  best(x, '1');
  // @ts-expect-error There are two arguments.
  best(x);
  // @ts-expect-error A plan has no values to read.
  op.compile((a: Tensor) => a.toNumber());
}
