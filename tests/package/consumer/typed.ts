// Checked by tsc both as an ES module and as CommonJS.
import { createRuntime } from 'oplane';

export async function shapeOfResult(): Promise<readonly number[]> {
  const op = await createRuntime();
  // @ts-expect-error There is no such dtype.
  op.zeros([2], { dtype: 'float8' });
  return op.log1p(op.ones([2])).log1p().shape;
}
