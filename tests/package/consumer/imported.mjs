// Prints the workload's report. The argument is the number of threads.
import process from 'node:process';
import * as oplane from 'oplane';
import * as interop from 'oplane/interop';
import * as io from 'oplane/io';
import './site/workload.js';

const threads = Number(process.argv[2]);
console.log(JSON.stringify(await globalThis.runWorkload({ oplane, io, interop }, { threads })));
