/** The length of a check: `quick`, unless the environment variable asks for a long run. */
const lengthOf = (variable, quick) => Number(process.env[variable] ?? quick);

const SEED = Number(process.env.OPLANE_SEED ?? 1);
/** For Jest. A long run takes as long as it takes. */
const NO_TIME_LIMIT = 2 ** 31 - 1;

/** Prints a check's figures, if its variable is set. */
function report(variable, figures) {
  if (variable in process.env) process.stderr.write(`${variable}: ${JSON.stringify(figures)}\n`);
}

module.exports = { lengthOf, NO_TIME_LIMIT, report, SEED };
