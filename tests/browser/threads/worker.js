import { queuedSum } from './sum.js';

postMessage(await queuedSum({ threads: 2 }));
