// Leaves a runtime a chosen number of free bytes.
const { OplaneError } = require('oplane');
const { liveMemory } = require('../../js/support/runtime');

// More than any of the tests' calls needs. The most is for the 65,536 bins of a `bincount`.
const RESERVE = 3 * 2 ** 20;

/** `error`, which must be a lack of memory. */
function checkOutOfMemory(error) {
  if (!(error instanceof OplaneError) || error.code !== 'OUT_OF_MEMORY') throw error;
}

/** Takes all that is free, and returns the workspaces that hold it. */
function fillHeap(op) {
  // The table of handles grows first, and the last keeps it long. If it had to double later, the
  // filling would end with as much free as that takes.
  const handles = Array.from({ length: 1000 }, () => op.workspace(0));
  const filling = [handles.pop()];
  for (const workspace of handles) workspace.dispose();
  for (let size = 2 ** 23; size >= 0.5; size /= 4) {
    try {
      for (;;) filling.push(op.workspace(Math.floor(size)));
    } catch (error) {
      checkOutOfMemory(error);
    }
  }
  return filling;
}

/**
 * Calls `attempt` with no memory free, then with `step` bytes more each time until it works.
 * After each failure nothing may have leaked, and `checkIntact` is called.
 */
async function squeeze(op, step, attempt, checkIntact = () => {}) {
  let plug = op.workspace(RESERVE);
  const filling = fillHeap(op);
  try {
    for (let failures = 0; ; failures++) {
      const before = liveMemory(op);
      try {
        return { result: await attempt(), failures };
      } catch (error) {
        checkOutOfMemory(error);
      }
      const { tensors, bytes } = liveMemory(op);
      if (tensors !== before.tensors || bytes !== before.bytes) {
        throw new Error(`leaked with ${failures * step} bytes free`);
      }
      checkIntact();
      plug.dispose();
      plug = op.workspace(plug.size - step);
    }
  } finally {
    for (const workspace of [plug, ...filling]) workspace.dispose();
  }
}

module.exports = { squeeze };
