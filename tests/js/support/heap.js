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

/** Makes three images a round and releases none. It refers to nothing, so its text runs anywhere. */
async function forgetfulLoop(op, pause) {
  let rounds = 0;
  for (let round = 0; round < 400; round++) {
    const image = op.full([3, 640, 640], round + 0.5);
    if (image.mul(2).sub(1).index(0, 0, 0).toNumber() === 2 * round) rounds++;
    await pause();
  }
  return rounds;
}

module.exports = { forgetfulLoop, block, fits, largestFit };
