import * as oplane from 'oplane';
import * as interop from 'oplane/interop';
import * as io from 'oplane/io';
import './workload.js';

/** The workload's report, or its error, as JSON. */
export const run = (threads) => globalThis.reportWorkload({ oplane, io, interop }, threads);
