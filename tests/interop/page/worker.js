import { fromTransferable, toTransferable } from '../../../dist/oplane-interop.browser.js';
import { createRuntime } from '../../../dist/oplane.browser.js';

const loading = createRuntime();

onmessage = async ({ data }) => {
  const reply = toTransferable(fromTransferable(await loading, data).mul(2));
  postMessage(reply, [reply.buffer]);
};
