// The packed package, installed outside the checkout and used with no configuration.
import { spawn } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';
import { command, tool } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { expectExampleToRun, installInto } from './consumer.js';

const project = temporaryFolder();
const inProject = (path) => join(project, path);
const node = (...args) => command(project, process.execPath, ...args);

beforeAll(() => {
  const pack = ['pack', '--ignore-scripts', '--json', '--pack-destination', project];
  const [{ filename }] = Object.values(JSON.parse(command(root, 'npm', ...pack)));
  installInto(project, `./${filename}`);
});

describe('in Node', () => {
  test('the example runs', () => expectExampleToRun(project));

  test.each([
    ['commonjs', "require('oplane')"],
    ['module', "(await import('oplane'))"],
  ])('it loads as %s, without building code from strings', (type, load) => {
    const program = `${load}.createRuntime().then((op) => console.log(op.ones([2]).toArray()))`;
    const flags = ['--disallow-code-generation-from-strings', `--input-type=${type}`];
    expect(node(...flags, '--eval', program)).toBe('[ 1, 1 ]\n');
  });

  test.each(['node', 'jsdom'])('default Jest can require it in its %s environment', (name) => {
    copyFileSync(inProject('required.cjs'), inProject('required.test.js'));
    const report = JSON.parse(command(project, tool('jest'), `--env=${name}`, '--json'));
    expect(report).toMatchObject({ numPassedTests: 1, numFailedTests: 0 });
  });

  test('TypeScript finds the types for import and for require', () => {
    const files = ['typed.mts', 'typed.cts'];
    for (const file of files) copyFileSync(inProject('typed.ts'), inProject(file));
    const options = ['--noEmit', '--strict', '--module', 'node16'];
    expect(command(project, tool('tsc'), ...options, ...files)).toBe('');
  });
});

describe('in Chromium', () => {
  const open = browse(project);

  async function expectPageToRun(path) {
    const page = await open(path);
    expect(await page.textContent('output')).toBe('9,10,12');
    await page.close();
  }

  function writePage(name, script) {
    writeFileSync(
      inProject(name),
      `<!doctype html><script type="module" src="${script}"></script>`,
    );
  }

  test('a plain module script runs', async () => {
    const source = readFileSync(inProject('page.js'), 'utf8');
    const bundle = './node_modules/oplane/dist/oplane.browser.js';
    writeFileSync(inProject('plain.js'), source.replace('oplane', bundle));
    writePage('plain.html', 'plain.js');
    await expectPageToRun('/plain.html');
  });

  test('a webpack build runs', async () => {
    const build = `require(process.argv[1])({ mode: 'production', entry: './page.js' }, (error, stats) =>
      process.stdout.write(String(error ?? stats.toString('errors-warnings'))))`;
    expect(node('--eval', build, join(root, 'node_modules/webpack'))).toBe('');
    writePage('webpack.html', 'dist/main.js');
    await expectPageToRun('/webpack.html');
  });

  test('a Vite build runs', async () => {
    command(project, tool('vite'), 'build', '--base', './', '--outDir', 'vite');
    await expectPageToRun('/vite/index.html');
  });

  test("Vite's development server runs it", async () => {
    const server = spawn(tool('vite'), ['--host', '127.0.0.1'], { cwd: project });
    try {
      const url = await new Promise((resolve, reject) => {
        server.once('exit', () => reject(new Error('Vite ended before it served the page')));
        server.stdout.on('data', (text) => {
          const match = /http:\S+/.exec(stripVTControlCharacters(String(text)));
          if (match) resolve(match[0]);
        });
      });
      await expectPageToRun(url);
    } finally {
      server.kill();
    }
  });
});
