import { cpus } from 'node:os';

export const machine = (engine = `Node ${process.version}`) => `${engine} on ${cpus()[0]?.model}`;

export const micros = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
export const times = (value) => `${value.toFixed(2)}×`;

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** Prints rows as Markdown. `cells` has, under each column's title, the function of a row. */
export function printTable(rows, cells) {
  const columns = Object.entries(cells).map(([title, cell], index) => {
    const texts = [title, ...rows.map(cell)];
    const width = Math.max(...texts.map((text) => text.length));
    const pad = (text) => (index === 0 ? text.padEnd(width) : text.padStart(width));
    return texts.map(pad).toSpliced(1, 0, (index === 0 ? '' : ':').padStart(width, '-'));
  });
  console.log();
  for (const line of columns[0].keys()) {
    console.log(`| ${columns.map((column) => column[line]).join(' | ')} |`);
  }
}

const peersByTime = (row) => Object.entries(row.peers).sort(([, a], [, b]) => a - b);
const hasPeer = (row) => peersByTime(row).length > 0;
const ratio = (row) => peersByTime(row)[0][1] / row.aicore;
const timed = ([name, value]) => `${name} ${micros(value)}`;

/** Prints every library's time for one workload, and any result that disagreed. */
export function printRow(row) {
  console.log(
    `${row.name}: ${[['oplane', row.aicore], ...peersByTime(row)].map(timed).join(', ')}`,
  );
  for (const [name, reason] of Object.entries(row.wrong)) {
    console.log(`  ${name} disagrees with ${row.reference}: ${reason}`);
  }
}

function verdict(row) {
  const { against, target } = row;
  const peerTime = against ? row.peers[against] : peersByTime(row)[0]?.[1];
  if (target === undefined || peerTime === undefined) return '';
  const reached = peerTime / row.aicore;
  const outcome = reached >= target ? 'met' : 'MISSED';
  return against ? `${target}× ${against} ${outcome} (${times(reached)})` : `${target}× ${outcome}`;
}

const COLUMNS = {
  Workload: (row) => row.name,
  oplane: (row) => micros(row.aicore),
  'Fastest peer': (row) => peersByTime(row).map(timed)[0] ?? '',
  Ratio: (row) => (hasPeer(row) ? times(ratio(row)) : ''),
  Target: verdict,
  Cold: (row) => micros(row.cold),
  'Of memcpy': (row) => `${Math.round(100 * row.bandwidthShare)} %`,
  'AI CPU': (row) => micros(row.aicpu),
  'AI Core gain': (row) => times(row.aicpu / row.aicore),
};

const THREAD_COLUMNS = {
  'Thread gain': (row) => times(row.gain.median),
  'By least times': (row) => times(row.gain.least),
};

/** Prints the table of ratios. */
export function printSummary(rows) {
  printTable(rows, { ...COLUMNS, ...(rows[0].gain && THREAD_COLUMNS) });
  const ratios = rows.filter(hasPeer).map(ratio);
  if (ratios.length === 0) return;
  console.log(`\nGeometric mean of the ratios: ${times(geometricMean(ratios))}`);
}
