const micros = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const times = (value) => `${value.toFixed(2)}×`;

const peersByTime = (row) => Object.entries(row.peers).sort(([, a], [, b]) => a - b);
const ratio = (row) => peersByTime(row)[0][1] / row.aicore;

/** Prints every library's time for one workload, and any result that disagreed. */
export function printRow(row) {
  const entries = [['oplane', row.aicore], ...peersByTime(row)];
  const list = entries.map(([name, value]) => `${name} ${micros(value)}`).join(', ');
  console.log(`${row.name}: ${list}`);
  for (const [name, reason] of Object.entries(row.wrong)) {
    console.log(`  ${name} disagrees with plain JS: ${reason}`);
  }
}

function verdict(row) {
  if (row.target === undefined) return '';
  return `${row.target}× ${ratio(row) >= row.target ? 'met' : 'MISSED'}`;
}

const COLUMNS = {
  Workload: (row) => row.name,
  oplane: (row) => micros(row.aicore),
  'Fastest peer': (row) => peersByTime(row).map(([name, value]) => `${name} ${micros(value)}`)[0],
  Ratio: (row) => times(ratio(row)),
  Target: verdict,
  Cold: (row) => micros(row.cold),
  'Of memcpy': (row) => `${Math.round(100 * row.bandwidthShare)} %`,
  'AI CPU': (row) => micros(row.aicpu),
  'AI Core gain': (row) => times(row.aicpu / row.aicore),
};

/** Prints the table of ratios as Markdown. */
export function printSummary(rows) {
  const columns = Object.entries(COLUMNS).map(([title, cell], index) => {
    const cells = [title, ...rows.map(cell)];
    const width = Math.max(...cells.map((text) => text.length));
    const pad = (text) => (index === 0 ? text.padEnd(width) : text.padStart(width));
    return cells.map(pad).toSpliced(1, 0, (index === 0 ? '' : ':').padStart(width, '-'));
  });
  console.log();
  for (const line of columns[0].keys()) {
    console.log(`| ${columns.map((column) => column[line]).join(' | ')} |`);
  }
  const mean = Math.exp(rows.reduce((sum, row) => sum + Math.log(ratio(row)), 0) / rows.length);
  console.log(`\nGeometric mean of the ratios: ${times(mean)}`);
}
