// Which Emscripten the build takes.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { temporaryFolder } from '../support/temporary-folder.js';
import { machine } from './machine.js';

const EMSDK = ['emcc', 'cmake', 'ninja'];
const OWN = { OPLANE_EMSCRIPTEN: 'own' };
const ARM = { arch: 'arm64' };

const folder = temporaryFolder();
const environment = ({ evaluate }, settings) =>
  evaluate('toolchain', 'lib.emscriptenEnvironment()', settings);

test('the pinned one by default', () => {
  const both = machine(folder, ['micromamba', ...EMSDK]);
  expect(environment(both).value.PATH).toBe(
    `${both.cache}/emscripten-4.0.9/bin${delimiter}${both.bin}`,
  );
});

test("the user's own on request, although the pinned one is installed", () => {
  const both = machine(folder, ['micromamba', ...EMSDK]);
  environment(both);
  const { value } = environment(both, OWN);
  expect([value.PATH, value.EM_BINARYEN_ROOT]).toEqual([both.bin, undefined]);
});

test.each([
  ['on Arm Linux', ['micromamba'], ARM, /^$/],
  ['without conda', [], {}, /^$/],
  ['when conda fails', [['micromamba', 'exit 1']], {}, /using \S+emcc instead/],
])("the user's own %s", (_, programs, traits, message) => {
  const own = machine(folder, [...programs, ...EMSDK], traits);
  const { value, said } = environment(own);
  expect([value.PATH, said]).toEqual([own.bin, expect.stringMatching(message)]);
});

test('CMake comes from conda-forge for an emsdk that has none', () => {
  const arm = machine(folder, ['micromamba', 'emcc'], ARM);
  expect(environment(arm).value.PATH).toBe(`${arm.cache}/cmake-4/bin${delimiter}${arm.bin}`);
});

test.each([
  [/no Emscripten for Linux on arm64[^]*emsdk install/, ['micromamba'], ARM, {}],
  [/is 'own', and the PATH has none that is new enough/, [['emcc', 'echo emcc 3.1.6']], {}, OWN],
  [/micromamba could not install Emscripten[^]*emsdk install/, [['micromamba', 'exit 1']], {}, {}],
  [/there is no micromamba or conda/, [], {}, {}],
  [/is 'mine'; expected 'own'/, EMSDK, {}, { OPLANE_EMSCRIPTEN: 'mine' }],
])('%s', (message, programs, traits, settings) => {
  const { status, said } = environment(machine(folder, programs, traits), settings);
  expect([status, said]).toEqual([1, expect.stringMatching(message)]);
});

test('whatever on the PATH cannot be searched or run is passed over', () => {
  const own = machine(folder, EMSDK);
  const [locked, loop, notes] = ['locked', 'loop', 'notes'].map((name) => join(own.folder, name));
  // Root may enter any folder, but not one that links to itself.
  mkdirSync(locked, { mode: 0o600 });
  symlinkSync(loop, loop);
  mkdirSync(notes);
  writeFileSync(join(notes, 'cmake'), '');
  const PATH = [locked, loop, notes, join(notes, 'cmake'), own.bin].join(delimiter);
  expect(own.evaluate('process', "lib.which('cmake')", { PATH }).value).toBe(
    join(own.bin, 'cmake'),
  );
  expect(environment(own, { PATH })).toMatchObject({ status: 0, said: '' });
});
