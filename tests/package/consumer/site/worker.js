import { run } from './run.js';

onmessage = async ({ data: threads }) => postMessage(await run(threads));
