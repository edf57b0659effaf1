// Run by the consumer's own Jest, in its default environment and in jsdom.
const oplane = require('oplane');
const interop = require('oplane/interop');
const io = require('oplane/io');
require('./site/workload.js');

test('gives the reference report', async () => {
  expect(await globalThis.runWorkload({ oplane, io, interop })).toEqual(
    require('./reference.json'),
  );
}, 60_000);
