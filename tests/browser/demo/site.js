import { browse } from '../../support/browser.js';
import { buildDemo, PAGE, siteFolder } from './build.js';

const PATIENCE = 60_000;

/**
 * Serves the built demo. Returns a function that opens it at an address's
 * fragment, in a page that lasts until the end of the test.
 */
export function serveDemo(options) {
  const open = browse(siteFolder(), options);
  const pages = [];
  beforeAll(buildDemo);
  afterEach(() => Promise.all(pages.splice(0).map((page) => page.close())));

  return async (fragment) => {
    const page = await open(PAGE + fragment);
    page.setDefaultTimeout(PATIENCE);
    pages.push(page);
    await settled(page);
    return page;
  };
}

/** Resolves when the page has drawn all that it was asked for. */
export const settled = (page) =>
  page.waitForSelector('[aria-busy=true], :is(.waiting, #loading):not([hidden])', {
    state: 'detached',
  });

/** Spares a test of many frames the painting of each, which is most of its time. */
export const stopPainting = (page) =>
  page.$eval('body', ({ style }) => (style.visibility = 'hidden'));

/** The error that the view on show displays, or ''. */
export const problemOn = (page) => page.locator('section:not([hidden]) .problem').textContent();
