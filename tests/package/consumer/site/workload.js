// What every host computes. It neither imports nor exports, so that any module system can load it.

/** FNV-1a of a tensor's bytes. */
function digest(tensor) {
  let hash = 0x811c9dc5;
  const bytes = new Uint8Array(tensor.toTypedArray().buffer);
  const { imul } = Math;
  for (let i = 0; i < bytes.length; i++) hash = imul(hash ^ bytes[i], 0x01000193);
  return `${tensor.dtype} [${tensor.shape}] ${(hash >>> 0).toString(16)}`;
}

/** The code of the OplaneError that `action` throws. */
function refusal({ OplaneError }, action) {
  try {
    return action();
  } catch (error) {
    return error instanceof OplaneError ? error.code : `not an OplaneError: ${error}`;
  }
}

globalThis.runWorkload = async ({ oplane, io, interop }, options) => {
  const op = await oplane.createRuntime(options);
  // Large enough to be shared between threads.
  const x = op.rand([512, 515], { seed: 1 }).mul(20);
  const stream = op.stream();
  const queued = op.plan((t) => t.sub(t.mean()).square().sum({ dim: 0 }), [x]).run({ stream });
  await stream.synchronize();

  const rows = x.slice(0, 0, 16);
  const results = {
    queued,
    log1p: x.log1p(),
    half: x.to('float16').log1p(),
    double: x.to('float64').sin().exp(),
    subnormal: x.mul(1e-41),
    bitwiseOr: x.to('int64').bitwiseOr(2n ** 62n),
    complex: op.complex(x, x.flip([1])),
    maskedSelect: x.maskedSelect(x.gt(15)),
    softmax: x.softmax(1),
    matmul: rows.matmul(x.transpose(0, 1)),
    npy: op.tensor(io.writeNpy(rows)),
    npz: io.readNpz(op, io.writeNpz({ größe: rows }, { compress: true })).größe,
    safetensors: io.readSafetensors(op, io.writeSafetensors({ rows })).rows,
    message: interop.fromTransferable(op, interop.toTransferable(rows)),
  };
  const small = op.tensor(Int32Array.of(1, 2, 4));
  const report = {
    threads: op.threads,
    values: op.bitwiseOr(small, 8).toArray(),
    refusals: [
      () => small.reshape([2]),
      () => io.readNpy(op, Uint8Array.of(1, 2, 3)),
      () => interop.toImageData(x),
    ].map((action) => refusal(oplane, action)),
    bits: Object.entries(results).map(([name, tensor]) => `${name}: ${digest(tensor)}`),
  };
  op.dispose();
  return report;
};

/** The report, or the error, as JSON. `threads` may be the text of a number. */
globalThis.reportWorkload = (entries, threads) =>
  globalThis
    .runWorkload(entries, { threads: Number(threads) || threads })
    .catch(({ code, message }) => ({ code, message }))
    .then(JSON.stringify);
