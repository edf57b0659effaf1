// Tensors by name, of which one is read and shown.
import type { Tensor } from 'oplane';
import type { FileEntry } from 'oplane/io';
import { formatShape } from '../shared/format.ts';
import { Refusal } from './problems.ts';

export interface Archive {
  entries: FileEntry[];
  read(name: string): Tensor | Promise<Tensor>;
}

// One with more elements is shown only when it is asked for, since it takes long or may not fit.
const MOST_UNASKED = 2 ** 28;

const sizeOf = ({ shape = [] }: FileEntry) => shape.reduce((size, extent) => size * extent, 1);

export function archiveOf(tensors: Record<string, Tensor>): Archive {
  const entries = Object.entries(tensors).map(([name, { dtype, shape }]) => ({
    name,
    dtype,
    shape: [...shape],
  }));
  return { entries, read: (name) => tensors[name] };
}

/** The entries, of which those without values now have a problem too. */
export const entriesOf = ({ entries }: Archive): FileEntry[] =>
  entries.map((entry) => {
    const { name, shape, problem } = entry;
    if (problem || sizeOf(entry) > 0) return entry;
    return { name, problem: `"${name}" has the shape ${formatShape(shape!)}, and so no values` };
  });

/** The name of the entry to start with: a matrix if there is one. */
export function firstToShow(entries: FileEntry[]): string {
  const readable = entries.filter(({ problem }) => !problem);
  if (readable.length === 0) {
    const reason = entries.length > 0 ? `: ${entries[0].problem}` : '';
    throw new Refusal(`it holds no numbers that can be drawn${reason}. Choose another file`);
  }
  const modest = readable.filter((entry) => sizeOf(entry) <= MOST_UNASKED);
  return (modest.find(({ shape }) => shape!.length >= 2) ?? modest[0] ?? readable[0]).name;
}
