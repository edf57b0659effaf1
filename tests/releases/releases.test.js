// Programs written for a release keep working, and files that it wrote keep opening.
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';
import { emscriptenEnvironment } from '../../scripts/lib/toolchain.mjs';
import { serveDemo } from '../browser/demo/site.js';
import { command, commandWith } from '../support/command.js';
import { shownAt } from './demo.js';
import { fileOffer } from './files.js';
import { lostFrom, readReleases } from './records.js';

const TIMEOUT = 5 * 60_000;

const open = serveDemo();
let offer;

// Outside Jest, whose sandbox makes the TypeScript compiler several times slower.
beforeAll(() => {
  const program = `import { offerOf } from './tests/releases/offer.js';
    console.log(JSON.stringify(await offerOf(process.cwd())));`;
  offer = JSON.parse(command(root, process.execPath, '--input-type=module', '--eval', program));
}, TIMEOUT);

describe.each(readReleases())('the release $name', ({ folder, record }) => {
  function linesAbout(pattern) {
    const lines = record.filter(([subject]) => pattern.test(subject));
    expect(lines).not.toEqual([]);
    return lines;
  }

  test('every export, member, operator, parameter, dtype and C declaration remains', () => {
    expect(lostFrom(linesAbout(/^(?!#|file )/), offer)).toEqual([]);
  });

  test('the library defines every C function', () => {
    const library = join(root, 'build/wasm/liboplane_capi.a');
    const llvm = commandWith(emscriptenEnvironment())(root, 'em-config', 'LLVM_ROOT').trim();
    const symbols = command(root, join(llvm, 'llvm-nm'), '--defined-only', library);
    const [[, ...functions]] = linesAbout(/^C functions$/);
    const names = functions.map((prototype) => /(\w+)\(/.exec(prototype)[1]);
    expect(names.filter((name) => !symbols.includes(` T ${name}\n`))).toEqual([]);
  });

  test('its files give the same tensors', async () => {
    expect(lostFrom(linesAbout(/^file /), await fileOffer(root, folder))).toEqual([]);
  });

  test(
    "the demo's addresses show the same",
    async () => {
      const lines = linesAbout(/^#/);
      const shown = {};
      for (const [address] of lines) shown[address] = await shownAt(open, address);
      expect(lostFrom(lines, shown)).toEqual([]);
    },
    TIMEOUT,
  );
});
