// The files that the linters and formatters work on.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { capture, root } from './process.mjs';

const git = (...args) => capture('git', args).split('\0').filter(Boolean);

/**
 * The files that the command line selects, by language: those under the paths it names, those
 * that differ from the upstream branch with `--changed`, and otherwise all that git does not ignore.
 */
export function selectSources() {
  const { values, positionals } = parseArgs({
    options: { changed: { type: 'boolean' } },
    allowPositionals: true,
  });
  const base = capture('git', ['merge-base', 'HEAD', '@{upstream}']).trim() || 'HEAD';
  const tracked = values.changed ? ['diff', '--name-only', base] : ['ls-files'];
  const untracked = ['ls-files', '--others', '--exclude-standard'];
  const files = [tracked, untracked]
    .flatMap((command) => git(...command, '-z', '--', ...positionals))
    .filter((file) => existsSync(resolve(root, file)));

  const matching = (pattern) => files.filter((file) => pattern.test(file));
  return {
    partial: values.changed || positionals.length > 0,
    cpp: matching(/\.(c|cpp|h)$/),
    python: matching(/\.py$/),
    scripts: matching(/\.[cm]?[jt]s$/),
    prettier: matching(/\.([cm]?[jt]s|json|html|css|md)$/),
  };
}
