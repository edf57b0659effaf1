// Finds the compilers and linters, or installs them from conda-forge into a per-user cache that
// all checkouts and git installs share.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { announce, capture, fail, progress, root, run, which } from './process.mjs';

const EMSCRIPTEN = '4.0.9';
// conda-forge's Emscripten brings Binaryen 117, which is too old for its own -O3 link.
const BINARYEN = '121';
const CLANG_TOOLS = '22.1.0';
const RUFF = '0.16.9';

const cache = process.env.OPLANE_CACHE ?? join(homedir(), '.cache/oplane');

const findConda = () => ['micromamba', 'mamba', 'conda'].find((program) => which(program));

/** The prefix that holds `name` at `version` and the `extras`, installed on first use. */
function condaPrefix(name, version, extras = []) {
  const prefix = join(cache, `${name}-${version}`);
  const unfinished = `${prefix}.unfinished`;
  if (existsSync(prefix) && !existsSync(unfinished)) return prefix;

  const conda =
    findConda() ??
    fail(
      `${name} ${version} is needed, and there is no micromamba or conda to install it with. ` +
        'Run this, open a new shell and try again:\n  "${SHELL}" <(curl -L micro.mamba.pm/install.sh)',
    );
  announce(`installing ${name} ${version} into ${prefix} (once)`);
  mkdirSync(cache, { recursive: true });
  writeFileSync(unfinished, '');
  rmSync(prefix, { recursive: true, force: true });
  const packages = [`${name}=${version}`, ...extras];
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run(conda, ['create', '--yes', '--prefix', prefix, ...channel, ...packages], progress);
  rmSync(unfinished);
  return prefix;
}

/** Whether the PATH has an Emscripten that is new enough. */
function hasOwnEmscripten() {
  const version = /\d+\.\d+\.\d+/.exec(capture('emcc', ['--version']))?.[0];
  return version !== undefined && version.localeCompare(EMSCRIPTEN, 'en', { numeric: true }) >= 0;
}

/** Ends the script with the command that installs `program`, unless `env` has it. */
function requireProgram(program, { apt, brew }, env = process.env) {
  const remedy = process.platform === 'darwin' ? `brew install ${brew}` : `sudo apt install ${apt}`;
  return which(program, env) ?? fail(`${program} is needed. Install it with:\n  ${remedy}`);
}

/** `env` with the programs of a prefix first on its PATH. */
function withPrefix(prefix, env = process.env) {
  return { ...env, PATH: join(prefix, 'bin') + delimiter + env.PATH };
}

/**
 * An environment with Emscripten and CMake on its PATH. The pinned toolchain is preferred, since
 * the size limit and the figures in the docs are measured with it; without conda, the user's own.
 */
export function emscriptenEnvironment() {
  const env = { ...process.env };
  if (which('ccache')) {
    env.EM_COMPILER_WRAPPER ??= 'ccache';
    // With paths relative to the checkout, every checkout and git install shares the objects.
    env.CCACHE_BASEDIR = resolve(root);
    // Otherwise each miss runs the preprocessor twice.
    env.CCACHE_DEPEND ??= '1';
  }

  const pinned = existsSync(join(cache, `emscripten-${EMSCRIPTEN}`)) || findConda();
  if (!pinned && hasOwnEmscripten()) {
    requireProgram('cmake', { apt: 'cmake ninja-build', brew: 'cmake ninja' });
    return env;
  }
  const prefix = condaPrefix('emscripten', EMSCRIPTEN, ['cmake', 'ninja', 'simde']);
  return withPrefix(prefix, {
    ...env,
    EM_BINARYEN_ROOT: condaPrefix('binaryen', BINARYEN),
    CMAKE_INCLUDE_PATH: join(prefix, 'include'),
  });
}

/** The path of the pinned clang-format or clang-tidy. */
export function clangTool(name) {
  return join(condaPrefix('clang-tools', CLANG_TOOLS), 'bin', name);
}

/** The path of the pinned ruff. */
export const ruff = () => join(condaPrefix('ruff', RUFF), 'bin/ruff');

/** An environment whose `node` has at least this major version: the user's, if it does. */
export function nodeEnvironment(major) {
  const isRecent = (env) => parseInt(capture('node', ['--version'], { env }).slice(1)) >= major;
  if (isRecent(process.env)) return process.env;
  const toolchain = emscriptenEnvironment();
  return isRecent(toolchain) ? toolchain : withPrefix(condaPrefix('nodejs', major));
}

/** The browser for the tests: the one that CHROMIUM names, or an installed Chromium or Chrome. */
export function findChromium() {
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const installed = [which('chromium-browser'), which('google-chrome'), onMac];
  return (
    process.env.CHROMIUM ??
    installed.find((path) => path && existsSync(path)) ??
    requireProgram('chromium', { apt: 'chromium', brew: '--cask google-chrome' })
  );
}

/** The second browser for the tests: the one that FIREFOX names, or an installed Firefox. */
export function findFirefox() {
  return (
    process.env.FIREFOX ??
    which('firefox-esr') ??
    requireProgram('firefox', { apt: 'firefox-esr', brew: '--cask firefox' })
  );
}

/** Checks for the compiler of the native build, unless CXX names one. */
export function requireNativeCompiler() {
  if (!process.env.CXX) requireProgram('c++', { apt: 'g++', brew: 'gcc' });
}

/** CC and CXX for the system's Clang. Unlike the toolchain's, it comes with libFuzzer. */
export function clangCompilers() {
  const packages = { apt: 'clang libclang-rt-dev', brew: 'llvm' };
  return { CC: requireProgram('clang', packages), CXX: requireProgram('clang++', packages) };
}
