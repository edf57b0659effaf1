// The tarball in production builds of a Next.js app, on its server and in its pages.
import { spawn } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';
import { command, commandWith } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { addressOf, packInto, referenceReport, reportOn, stop } from './consumer.js';

const TIMEOUT = 10 * 60_000;
const NEXT = 'node_modules/next/dist/bin/next';
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };

const project = temporaryFolder();
const open = browse(project);
let reference;

beforeAll(() => {
  for (const folder of ['consumer', 'next-app']) {
    cpSync(join(root, 'tests/package', folder), project, { recursive: true });
  }
  const quietly = ['--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
  command(project, 'npm', 'install', ...quietly, packInto(project));
  reference = referenceReport(project);
}, TIMEOUT);

describe.each(['turbopack', 'webpack'])('built with %s, the same bits as in Node', (bundler) => {
  let server;
  let url;
  beforeAll(async () => {
    rmSync(join(project, '.next'), { recursive: true, force: true });
    const log = commandWith(env)(project, process.execPath, NEXT, 'build', `--${bundler}`);
    expect(log).toContain('Compiled successfully');
    server = spawn(process.execPath, [NEXT, 'start', '--hostname', '127.0.0.1', '--port', '0'], {
      cwd: project,
      env: { ...env, NODE_ENV: 'production' },
    });
    url = await addressOf(server);
  }, TIMEOUT);
  afterAll(() => stop(server));

  describe.each([1, 2])('with threads: %i', (threads) => {
    test.each(['/report', '/api/report'])('on the server, at %s', async (path) => {
      const response = await fetch(`${url}${path}?threads=${threads}`);
      expect(JSON.parse(await response.text())).toEqual({ ...reference, threads });
    });

    test('in a page', async () => {
      const page = await open(`${url}/?threads=${threads}`);
      expect(await reportOn(page)).toEqual({ ...reference, threads });
    });
  });
});
