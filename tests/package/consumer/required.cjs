// Prints the workload's report, or its error. The argument is the option `threads`.
const oplane = require('oplane');
const interop = require('oplane/interop');
const io = require('oplane/io');
require('./site/workload.js');

globalThis.reportWorkload({ oplane, io, interop }, process.argv[2]).then(console.log);
