const MIB = 2 ** 20;

/** A tensor of that many bytes. It is never written, so it takes address space and no memory. */
const block = (op, bytes) => op.empty([bytes], { dtype: 'uint8' });

function fits(op, bytes) {
  try {
    block(op, bytes).dispose();
    return true;
  } catch (error) {
    if (error.code !== 'OUT_OF_MEMORY') throw error;
    return false;
  }
}

/** The bytes of the largest tensor that can be made, in whole MiB, counting down from `limit`. */
function largestFit(op, limit) {
  let bytes = limit;
  while (!fits(op, bytes)) bytes -= MIB;
  return bytes;
}

module.exports = { block, fits, largestFit };
