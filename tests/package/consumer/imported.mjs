// Prints the workload's report, or its error. The argument is the option `threads`.
import process from 'node:process';
import * as oplane from 'oplane';
import * as interop from 'oplane/interop';
import * as io from 'oplane/io';
import './site/workload.js';

globalThis.reportWorkload({ oplane, io, interop }, process.argv[2]).then(console.log);
