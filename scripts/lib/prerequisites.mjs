// What the tests need beyond the toolchain: where each is, and how it is installed when missing.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, resolve } from 'node:path';
import { canInstallWithApt, installWithApt, unpackFromApt } from './apt.mjs';
import { cache, condaPrefix, installedPrefix, tryCondaPrefix } from './conda.mjs';
import { announce, fail, installPackages, progress, root, succeeds, which } from './process.mjs';
import { emscriptenEnvironment } from './toolchain.mjs';

const DEBIAN_GOOGLETEST = '/usr/src/googletest';
const CACHED_GOOGLETEST = join(cache, 'googletest');
const FIREFOX_IN_PREFIX = 'bin/FirefoxApp/firefox';

const existing = (path) => (existsSync(path) ? path : undefined);
const inPrefix = (name, path) => installedPrefix(name) && join(installedPrefix(name), path);

function playwrightChromium() {
  installPackages();
  return existing(createRequire(import.meta.url)('playwright-core').chromium.executablePath());
}

function downloadChromium() {
  announce('downloading Chromium with Playwright (once)');
  succeeds('npx', ['--no', '--', 'playwright-core', 'install', '--no-shell', 'chromium'], progress);
}

/** The tests as wasm need the sources, and conda-forge has only a native library. */
function fetchGoogleTest() {
  if (unpackFromApt('googletest', DEBIAN_GOOGLETEST, CACHED_GOOGLETEST)) return;
  announce(`cloning GoogleTest into ${CACHED_GOOGLETEST} (once)`);
  const source = ['--branch', 'release-1.12.1', 'https://github.com/google/googletest.git'];
  succeeds('git', ['clone', '--depth', '1', ...source, CACHED_GOOGLETEST], progress);
}

const fromConda = (name) => ({
  find: () => which(name) ?? inPrefix(name, `bin/${name}`),
  installForUser: () => condaPrefix(name),
});

/**
 * `setting` is a variable that names the user's own. `apt` is tried first, by root; if that does not
 * bring it, `installForUser` is. What is `optional` only saves time.
 */
const PREREQUISITES = {
  compiler: {
    title: 'a C++ compiler',
    setting: 'CXX',
    find: () => which('c++') ?? inPrefix('gxx', 'bin/c++'),
    apt: ['g++'],
    installForUser: () => condaPrefix('gxx'),
  },
  googletest: {
    title: 'GoogleTest',
    setting: 'GOOGLETEST',
    find: () => existing(DEBIAN_GOOGLETEST) ?? existing(CACHED_GOOGLETEST),
    apt: ['googletest', 'libgmock-dev'],
    installForUser: fetchGoogleTest,
  },
  ccache: {
    ...fromConda('ccache'),
    title: 'ccache',
    optional: true,
    apt: ['ccache'],
    installForUser: () => tryCondaPrefix('ccache'),
  },
  firefox: {
    title: 'Firefox',
    setting: 'FIREFOX',
    find: () => which('firefox-esr') ?? which('firefox') ?? inPrefix('firefox', FIREFOX_IN_PREFIX),
    apt: ['firefox-esr'],
    installForUser: () => condaPrefix('firefox'),
  },
  bun: { ...fromConda('bun'), title: 'Bun' },
  deno: { ...fromConda('deno'), title: 'Deno' },
  chromium: {
    title: 'Chromium',
    setting: 'CHROMIUM',
    find: () =>
      ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which(name)).find(Boolean) ??
      existing('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome') ??
      playwrightChromium(),
    apt: ['chromium'],
    installForUser: downloadChromium,
  },
};

function find(name) {
  const { setting, find: findInstalled } = PREREQUISITES[name];
  const own = setting && process.env[setting];
  if (!own) return findInstalled();
  // CXX may hold arguments too, so there only the first word need be a program.
  const path = (word) => which(word) ?? existing(resolve(root, word));
  return (
    path(own) ?? path(own.split(' ')[0]) ?? fail(`${setting} is '${own}', which does not exist`)
  );
}

/** The path of a prerequisite, which must be installed by now. */
export const locate = (name) =>
  find(name) ?? fail(`${PREREQUISITES[name].title} is needed; \`npm run setup\` installs it`);

/** Installs those of the prerequisites that are missing. */
export function provide(names = Object.keys(PREREQUISITES)) {
  const missing = names.filter((name) => !find(name));
  if (missing.length === 0) return;
  announce(`the tests lack ${missing.map((name) => PREREQUISITES[name].title).join(', ')}`);

  const packages = missing.flatMap((name) => PREREQUISITES[name].apt ?? []);
  if (packages.length > 0 && canInstallWithApt()) installWithApt(packages);
  for (const name of missing) {
    const { title, setting, apt, optional, installForUser } = PREREQUISITES[name];
    if (!find(name)) installForUser();
    if (find(name)) continue;
    if (optional) {
      announce(`going on without ${title}`);
      continue;
    }
    const remedies = [
      apt && `run \`sudo apt install ${apt.join(' ')}\``,
      setting && `set ${setting} to your own`,
    ];
    fail([`${title} could not be installed`, remedies.filter(Boolean).join(', or ')].join('; '));
  }
}

/** The toolchain's environment, in which CMake also finds a native compiler and a build tool. */
export function nativeEnvironment() {
  const env = emscriptenEnvironment();
  // Debian's compiler comes without make.
  if (which('ninja', env)) env.CMAKE_GENERATOR ??= 'Ninja';
  const compiler = locate('compiler');
  if (compiler !== inPrefix('gxx', 'bin/c++')) return env;
  // It has its own system headers, so it needs the GoogleTest that was installed with it.
  const bin = dirname(compiler);
  return { ...env, CC: join(bin, 'cc'), CXX: compiler, GTest_ROOT: dirname(bin) };
}

/** The environment to start Firefox in. conda-forge's does not find the libraries that came with it. */
export function firefoxEnvironment() {
  const firefox = locate('firefox');
  if (firefox !== inPrefix('firefox', FIREFOX_IN_PREFIX)) return process.env;
  const LD_LIBRARY_PATH = [dirname(firefox), inPrefix('firefox', 'lib')].join(delimiter);
  return { ...process.env, LD_LIBRARY_PATH };
}
