import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/lib/process.mjs';
import { command } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { expectExampleToRun, installInto } from './consumer.js';

const BUILD_TIMEOUT = 20 * 60_000;

const [repository, project] = [temporaryFolder(), temporaryFolder()];

/** Commits the working tree, with whatever is not committed yet, to a new repository. */
function snapshot() {
  const files = command(
    root,
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const file of files.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  }
  const settings = ['user.name=test', 'user.email=', 'commit.gpgsign=false'];
  const git = (...args) =>
    command(repository, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  git('init');
  git('add', '.');
  git('commit', '--message', 'Snapshot');
}

test(
  'installing from a git URL builds a package that runs the example',
  () => {
    snapshot();
    installInto(project, `git+${pathToFileURL(repository)}`);
    expectExampleToRun(project);
  },
  BUILD_TIMEOUT,
);
