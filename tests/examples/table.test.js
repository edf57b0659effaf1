// Expected results come from tests/reference/table_job.py.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRuntime } from 'oplane';
import { writeNpy } from 'oplane/io';
import { fit, principalComponents } from '../../js/examples/analyse-table.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const expected = JSON.parse(readFileSync(join(root, 'tests/examples/table.json'), 'utf8'));
const op = await createRuntime();
const folder = temporaryFolder();

const noise = Float64Array.from({ length: 1000 }, (_, i) => (i * i * 31 + i * 7919) % 65521);
const table = op
  .tensor(noise, { shape: [200, 5] })
  .cumsum(1)
  .div(1000);

function run(array, ...args) {
  writeFileSync(join(folder, 'a.npy'), writeNpy(array));
  return command(
    folder,
    process.execPath,
    join(root, 'js/examples/analyse-table.mjs'),
    'a.npy',
    ...args,
  );
}

test("the components and the fit are NumPy's", () => {
  const results = {
    ...principalComponents(table, 3),
    ...fit(table.index(':, :-1'), table.index(':, -1')),
  };
  for (const [name, values] of Object.entries(expected)) {
    expect([results[name].toNumbers()].flat(2)).toEqual(
      [values].flat(2).map((x) => expect.closeTo(x, 10)),
    );
  }
});

test('the program leaves out rows with gaps', () => {
  const output = run(op.cat([op.full([1, 5], NaN), table]), '2');
  expect(output).toMatch('200 rows of 5; left out for NaN or infinities: 1');
  expect(output.match(/^component/gm)).toHaveLength(2);
  expect(output).toMatch(`offset: ${expected.offset.toPrecision(6)}`);
});

test('the program says what it cannot use', () => {
  expect(() => run(op.ones([7]))).toThrow('expected [rows, columns]');
  expect(() => run(op.ones([1, 4]))).toThrow('expected at least 2 of 2');
  expect(() => run(op.ones([3, 4]))).toThrow('every row is the same');
  expect(() => run(table, 'x')).toThrow("a number of components, not 'x'");
});
