// Records what a release offers and writes, in a folder of fixtures/ that the tests then hold us to.
//   node tests/releases/record.js NAME CHECKOUT     after `npm run build` in that checkout
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fail } from '../../scripts/lib/process.mjs';
import { settled } from '../browser/demo/site.js';
import { launchChromium, staticServer } from '../support/browser.js';
import { command, tool } from '../support/command.js';
import { findAddresses, shownAt } from './demo.js';
import { fileOffer, writeFiles } from './files.js';
import { offerOf } from './offer.js';
import { folderOf, formatRecord } from './records.js';

async function demoOffer(checkout) {
  const site = mkdtempSync(join(tmpdir(), 'oplane-demo-'));
  command(checkout, tool('vite'), 'build', 'web-demo', '--outDir', site);
  const server = staticServer(site, {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await launchChromium();
  async function open(fragment) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/index.html${fragment}`);
    await settled(page);
    return page;
  }

  const offer = {};
  for (const address of await findAddresses(open)) offer[address] = await shownAt(open, address);
  await browser.close();
  server.close();
  rmSync(site, { recursive: true });
  return offer;
}

const [name, path] = process.argv.slice(2);
if (!path) fail('usage: node tests/releases/record.js NAME CHECKOUT');
const [folder, checkout] = [folderOf(name), resolve(path)];
if (existsSync(join(folder, 'offer.txt'))) fail(`${name} is recorded already, in ${folder}`);

const offer = { ...(await offerOf(checkout)), ...(await demoOffer(checkout)) };
mkdirSync(folder, { recursive: true });
await writeFiles(checkout, folder);
Object.assign(offer, await fileOffer(checkout, folder));
writeFileSync(join(folder, 'offer.txt'), formatRecord(offer));
