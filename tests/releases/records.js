// Each release has a folder of fixtures/: the files that it wrote, and offer.txt, in which a line
// holds a subject and its facts, with tabs between.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';

const FIXTURES = join(root, 'tests/releases/fixtures');

export const folderOf = (name) => join(FIXTURES, name);

export const formatRecord = (offer) =>
  Object.entries(offer)
    .filter(([, facts]) => facts.length > 0)
    .map(([subject, facts]) => `${[subject, ...new Set(facts)].join('\t')}\n`)
    .join('');

/** Each release's name and folder, and its record as `[subject, ...facts]` for each subject. */
export const readReleases = () =>
  readdirSync(FIXTURES).map((name) => {
    const lines = readFileSync(join(folderOf(name), 'offer.txt'), 'utf8').split(/\r?\n/);
    const record = lines.filter(Boolean).map((line) => line.split('\t'));
    return { name, folder: folderOf(name), record };
  });

/** The facts of `record` that `offer` no longer has. */
export const lostFrom = (record, offer) =>
  record.flatMap(([subject, ...facts]) =>
    facts.filter((fact) => !offer[subject]?.includes(fact)).map((fact) => `${subject}: ${fact}`),
  );
