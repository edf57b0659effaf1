// Prints the microseconds that oplane's first call of the named workload takes in this process.
import { loadOplane } from '../libraries/oplane.js';
import { enter } from './contender.js';
import { time } from './race.js';
import { loadWorkloads } from './workloads.js';

const workload = (await loadWorkloads([])).find(({ name }) => name === process.argv[2]);
const contender = await enter(await loadOplane('aicore'), workload, workload.inputs());
process.stdout.write(String(await time(contender, 1)));
