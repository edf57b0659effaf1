import { join } from 'node:path';
import { root } from '../../../scripts/lib/process.mjs';
import { browse } from '../../support/browser.js';
import { command, tool } from '../../support/command.js';
import { temporaryFolder } from '../../support/temporary-folder.js';

const PATIENCE = 60_000;

/**
 * Builds the demo and serves it from a sub-path. Returns a function that opens it at an address's
 * fragment, in a page that lasts until the end of the test.
 */
export function serveDemo(options) {
  const site = temporaryFolder();
  const open = browse(site, options);
  const pages = [];
  beforeAll(() => {
    // Vite allows one build of a project at a time, but suites run together, each in its folder.
    const outDir = join(site, 'sub/path');
    command(root, tool('vite'), 'build', 'web-demo', '--bypass-lock', '--outDir', outDir);
  });
  afterEach(() => Promise.all(pages.splice(0).map((page) => page.close())));

  return async (fragment) => {
    const page = await open(`/sub/path/index.html${fragment}`);
    page.setDefaultTimeout(PATIENCE);
    pages.push(page);
    await settled(page);
    return page;
  };
}

/** Resolves when the page has drawn all that it was asked for. */
export const settled = (page) =>
  page.waitForSelector('[aria-busy=true], .waiting:not([hidden])', { state: 'detached' });

/** The error that the view on show displays, or ''. */
export const problemOn = (page) => page.locator('section:not([hidden]) .problem').textContent();
