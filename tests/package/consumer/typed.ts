// Checked by tsc both as an ES module and as CommonJS.
import { createRuntime } from 'oplane';
import { fromTransferable, toTransferable } from 'oplane/interop';
import { readNpy, writeNpy } from 'oplane/io';

export async function shapeOfResult(): Promise<readonly number[]> {
  const op = await createRuntime();
  // @ts-expect-error There is no such dtype.
  op.zeros([2], { dtype: 'float8' });
  const read = readNpy(op, writeNpy(op.log1p(op.ones([2]))));
  return fromTransferable(op, toTransferable(read)).log1p().shape;
}
