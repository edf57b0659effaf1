// What `npm test` installs, and how, on machines that lack it.
import { join } from 'node:path';
import { temporaryFolder } from '../support/temporary-folder.js';
import { machine } from './machine.js';

const APT = ['apt-get', 'apt-cache', 'dpkg-deb'];
const INSTALLERS = [...APT, 'micromamba', 'npx', 'git'];
const ROOT = { uid: 0 };

const folder = temporaryFolder();
const provide = ({ evaluate }, names, settings) =>
  evaluate('prerequisites', `lib.provide(${names ? JSON.stringify(names) : ''})`, settings);
const locate = ({ evaluate }, name, settings) =>
  evaluate('prerequisites', `lib.locate('${name}')`, settings);
const fromConda = ({ calls }) =>
  calls.flatMap((call) => /--override-channels --channel conda-forge (\w+)=/.exec(call)?.[1] ?? []);

test('root on Debian gets its packages in one go, and is told which', () => {
  const debian = machine(folder, INSTALLERS, ROOT);
  const result = provide(debian);
  expect(result.status).toBe(0);
  expect(result.calls.filter((call) => call.startsWith('apt-get'))).toEqual([
    'apt-get update',
    'apt-get install --yes --no-install-recommends g++ googletest libgmock-dev ccache firefox-esr chromium',
  ]);
  expect(fromConda(result)).toEqual(['bun', 'deno']);
  expect(result.said).toMatch(
    /lack a C\+\+ compiler, .*Chromium\n.*installing g\+\+, .*chromium with apt-get\n.*installing bun/,
  );
  expect(provide(debian)).toMatchObject({ status: 0, said: '', calls: [] });
});

test('another user gets everything in the cache, from conda-forge, apt and Playwright', () => {
  const debian = machine(folder, INSTALLERS);
  const result = provide(debian);
  expect(result.status).toBe(0);
  expect(fromConda(result)).toEqual(['gxx', 'ccache', 'firefox', 'bun', 'deno']);
  expect(result.calls).not.toContainEqual(expect.stringMatching(/^(apt-get install|git)/));
  expect(result.said).toMatch(/unpacking .* googletest[^]*downloading Chromium with Playwright/);
  expect(provide(debian)).toMatchObject({ status: 0, said: '', calls: [] });

  const { value: env } = debian.evaluate('prerequisites', 'lib.nativeEnvironment()');
  const prefix = join(debian.cache, 'gxx-14');
  expect(env).toMatchObject({
    CXX: `${prefix}/bin/c++`,
    GTest_ROOT: prefix,
    EM_COMPILER_WRAPPER: 'ccache',
  });
});

test.each([
  ['does not offer the package', ['apt-cache', '']],
  ['fails', ['apt-get', 'exit 100']],
])('root falls back on conda-forge when apt %s', (_, mock) => {
  const result = provide(machine(folder, [...INSTALLERS, mock], ROOT), ['firefox']);
  expect([result.status, fromConda(result)]).toEqual([0, ['firefox']]);
});

test("without apt, GoogleTest's sources are cloned", () => {
  const other = machine(folder, ['git']);
  expect(provide(other, ['googletest']).calls).toEqual([expect.stringMatching(/^git clone/)]);
  expect(locate(other, 'googletest').value).toBe(join(other.cache, 'googletest'));
});

test('an installation that failed half way is made again', () => {
  const flaky = machine(folder, [
    [
      'micromamba',
      'place "$4/bin/bun"; [ -e "$MACHINE/tried" ] || { : > "$MACHINE/tried"; exit 1; }',
    ],
  ]);
  expect(provide(flaky, ['bun'])).toMatchObject({
    status: 1,
    said: expect.stringMatching(/could not install/),
  });
  expect(locate(flaky, 'bun')).toMatchObject({
    status: 1,
    said: expect.stringMatching(/npm run setup/),
  });
  expect(provide(flaky, ['bun']).status).toBe(0);
});

test.each([
  ['chromium', /Chromium could not be installed; run `sudo apt install chromium`, or set CHROMIUM/],
  ['deno', /deno \S+ is needed, and there is no micromamba or conda/],
])('a lack of %s that cannot be mended stops the tests, with the remedy', (name, message) => {
  const { status, said } = provide(machine(folder, [['npx', 'exit 1']]), [name]);
  expect([status, said]).toEqual([1, expect.stringMatching(message)]);
});

test('a lack of ccache does not', () => {
  const { status, said } = provide(machine(folder, []), ['ccache']);
  expect([status, said]).toEqual([0, expect.stringMatching(/going on without ccache/)]);
});

test("a setting names the user's own, which must exist", () => {
  const own = machine(folder, [...INSTALLERS, 'brave', 'clang++'], ROOT);
  const settings = { CHROMIUM: 'brave', CXX: 'clang++ -stdlib=libc++' };
  expect(provide(own, ['chromium', 'compiler'], settings)).toMatchObject({ status: 0, calls: [] });
  expect(locate(own, 'chromium', settings).value).toBe(join(own.bin, 'brave'));
  expect(provide(own, ['firefox'], { FIREFOX: 'gone' })).toMatchObject({
    status: 1,
    said: "oplane: FIREFOX is 'gone', which does not exist\n",
  });
});
