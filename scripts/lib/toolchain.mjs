// The programs that build and lint the package.
import { join, resolve } from 'node:path';
import {
  condaPrefix,
  failWithout,
  findConda,
  installedPrefix,
  PINS,
  tryCondaPrefix,
  withPrefix,
} from './conda.mjs';
import { announce, capture, fail, root, which } from './process.mjs';

const [EMSCRIPTEN] = PINS.emscripten;
export const NEWEST_NODE = Number(PINS.nodejs[0]);
const USE_EMSDK =
  `Install Emscripten ${EMSCRIPTEN} or later with emsdk, and put it on the PATH:\n` +
  '  git clone https://github.com/emscripten-core/emsdk && cd emsdk\n' +
  `  ./emsdk install ${EMSCRIPTEN} && ./emsdk activate ${EMSCRIPTEN} && source ./emsdk_env.sh`;

/** Whether the PATH has an Emscripten that is new enough. */
function hasOwnEmscripten() {
  const version = /\d+\.\d+\.\d+/.exec(capture('emcc', ['--version']))?.[0];
  return version !== undefined && version.localeCompare(EMSCRIPTEN, 'en', { numeric: true }) >= 0;
}

/** Ends the script with the command that installs `program`, unless the PATH has it. */
function requireProgram(program, { apt, brew }) {
  const remedy = process.platform === 'darwin' ? `brew install ${brew}` : `sudo apt install ${apt}`;
  return which(program) ?? fail(`${program} is needed. Install it with:\n  ${remedy}`);
}

function ccacheEnvironment() {
  const prefix = installedPrefix('ccache');
  const env = prefix ? withPrefix(prefix) : { ...process.env };
  if (which('ccache', env)) {
    env.EM_COMPILER_WRAPPER ??= 'ccache';
    // With paths relative to the checkout, every checkout and git install shares the objects.
    env.CCACHE_BASEDIR = resolve(root);
    // Otherwise each miss runs the preprocessor twice.
    env.CCACHE_DEPEND ??= '1';
  }
  return env;
}

/** `env` with the CMake, Ninja and SIMDe of a prefix. */
const withBuildTools = (prefix, env) =>
  withPrefix(prefix, { ...env, CMAKE_INCLUDE_PATH: join(prefix, 'include') });

/** `env` with what the user's own Emscripten needs beside it. */
function aroundOwnEmscripten(env) {
  const prefix = which('cmake') && which('ninja') ? undefined : tryCondaPrefix('cmake');
  if (prefix) return withBuildTools(prefix, env);
  requireProgram('cmake', { apt: 'cmake ninja-build', brew: 'cmake ninja' });
  return env;
}

/**
 * An environment with Emscripten and CMake on its PATH. The pinned toolchain is preferred, since
 * the size limit and the figures in the docs are measured with it. The user's own serves when
 * OPLANE_EMSCRIPTEN asks for it, or when the pinned one cannot be had.
 */
export function emscriptenEnvironment() {
  const env = ccacheEnvironment();
  const choice = process.env.OPLANE_EMSCRIPTEN;
  if (choice && choice !== 'own') fail(`OPLANE_EMSCRIPTEN is '${choice}'; expected 'own'`);
  if (choice || (process.platform === 'linux' && process.arch !== 'x64')) {
    if (hasOwnEmscripten()) return aroundOwnEmscripten(env);
    const cause = choice
      ? "OPLANE_EMSCRIPTEN is 'own'"
      : `conda-forge has no Emscripten for Linux on ${process.arch}`;
    fail(`${cause}, and the PATH has none that is new enough. ${USE_EMSDK}`);
  }

  const prefix = tryCondaPrefix('emscripten');
  if (prefix) return withBuildTools(prefix, { ...env, EM_BINARYEN_ROOT: condaPrefix('binaryen') });
  if (!hasOwnEmscripten()) {
    if (findConda()) fail(`${findConda()} could not install Emscripten. ${USE_EMSDK}`);
    failWithout('emscripten');
  }
  if (findConda())
    announce(`using ${which('emcc')} instead; OPLANE_EMSCRIPTEN=own goes straight to it`);
  return aroundOwnEmscripten(env);
}

/** The path of the pinned clang-format or clang-tidy. */
export const clangTool = (name) => join(condaPrefix('clang-tools'), 'bin', name);

/** The path of the pinned ruff. */
export const ruff = () => join(condaPrefix('ruff'), 'bin/ruff');

/** An environment whose `node` has at least this major version: the user's, if it does. */
export function nodeEnvironment(major) {
  const isRecent = (env) => parseInt(capture('node', ['--version'], { env }).slice(1)) >= major;
  if (isRecent(process.env)) return process.env;
  const toolchain = emscriptenEnvironment();
  return isRecent(toolchain) ? toolchain : withPrefix(condaPrefix('nodejs'));
}

/** CC and CXX for the system's Clang. Unlike the toolchain's, it comes with libFuzzer. */
export function clangCompilers() {
  const packages = { apt: 'clang libclang-rt-dev', brew: 'llvm' };
  return { CC: requireProgram('clang', packages), CXX: requireProgram('clang++', packages) };
}
