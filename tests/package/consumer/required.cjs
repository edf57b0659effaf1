// Prints the workload's report. The argument is the number of threads.
const oplane = require('oplane');
const interop = require('oplane/interop');
const io = require('oplane/io');
require('./site/workload.js');

globalThis
  .runWorkload({ oplane, io, interop }, { threads: Number(process.argv[2]) })
  .then((report) => console.log(JSON.stringify(report)));
