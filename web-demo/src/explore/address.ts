// The view's part of the address. Without a sample it stands for the visitor's own file.
import { SAMPLE_TITLES, SCENE_TITLES, type Subject } from './subject.ts';
import type { Holdings } from './worker.ts';

export function addressOf({ source, scene }: Subject, { kind }: Holdings): Record<string, string> {
  return {
    ...(typeof source === 'string' && { sample: source }),
    ...(kind === 'image' && scene !== 'tone' && { scene }),
  };
}

/** What is not known is left out, and named in `problem`. */
export function readAddress(parameters: URLSearchParams) {
  let problem: string | undefined;
  function read<Key extends string>(name: string, known: Record<Key, string>): Key | undefined {
    const value = parameters.get(name);
    if (value === null) return undefined;
    if (Object.hasOwn(known, value)) return value as Key;
    const choices = Object.keys(known).join(', ');
    problem = `The address asks for the ${name} "${value}", which is not one of: ${choices}.`;
  }
  const [sample, scene] = [read('sample', SAMPLE_TITLES), read('scene', SCENE_TITLES)];
  return { sample, scene, problem };
}
