import * as oplane from 'oplane';
import * as interop from 'oplane/interop';
import * as io from 'oplane/io';
import './workload.js';

/** The workload's report, or its error, as JSON. */
export async function run(threads) {
  const failed = ({ code, message }) => ({ code, message });
  return JSON.stringify(
    await globalThis.runWorkload({ oplane, io, interop }, { threads }).catch(failed),
  );
}
