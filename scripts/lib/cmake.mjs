// The CMake trees: build/wasm, build/native under ASan and UBSan, build/tsan and build/fuzz.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { locate, nativeEnvironment, provide } from './prerequisites.mjs';
import { announce, progress, root, run, which } from './process.mjs';
import { clangCompilers, emscriptenEnvironment } from './toolchain.mjs';

const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());

const SANITIZERS = { native: 'ON', tsan: 'thread', fuzz: 'fuzzer' };

const generatorFor = (env) => (which('ninja', env) ? ['-G', 'Ninja'] : []);

function build(folder, env, targets, output = progress) {
  run('cmake', ['--build', folder, '--parallel', jobs, '--target', ...targets], { ...output, env });
}

function environmentFor(platform) {
  if (platform === 'wasm') return emscriptenEnvironment();
  if (platform === 'fuzz') return { ...emscriptenEnvironment(), ...clangCompilers() };
  provide(['compiler']);
  return nativeEnvironment();
}

/** Configures the tree of `platform`, one of those, on first use, and returns its commands. */
export function cmakeTree(platform) {
  const folder = join(root, 'build', platform);
  const env = environmentFor(platform);

  /** Generates the build files. `options` are CMake cache entries, which the tree remembers. */
  function configure(options) {
    const args = ['-S', root, '-B', folder, ...generatorFor(env), ...options];
    if (platform === 'wasm') {
      // The tests run on the user's Node, not on the one that Emscripten brings.
      const node = `-DCMAKE_CROSSCOMPILING_EMULATOR=${process.execPath}`;
      run('emcmake', ['cmake', ...args, node], { env, stdio: 'pipe' });
    } else {
      run('cmake', [...args, `-DOPLANE_SANITIZE=${SANITIZERS[platform]}`], { env, stdio: 'pipe' });
    }
  }

  // A tree keeps the compiler that it was configured with, whatever the settings say later.
  const compiler = platform === 'wasm' ? which('emcc', env) : (env.CXX ?? 'c++');
  const stamp = join(folder, 'compiler.txt');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') !== compiler) {
    announce(`starting build/${platform} anew for ${compiler}`);
    rmSync(folder, { recursive: true });
  }
  if (!['build.ninja', 'Makefile'].some((file) => existsSync(join(folder, file)))) {
    announce(`configuring build/${platform}`);
    // Building the package must not need GoogleTest.
    configure(['-DOPLANE_TESTS=OFF']);
  }
  if (!existsSync(stamp)) writeFileSync(stamp, compiler);

  return {
    folder,
    env,
    /** Adds the test targets, and refreshes compile_commands.json. */
    enableTests() {
      provide(['googletest']);
      const sources = `-DFETCHCONTENT_SOURCE_DIR_GOOGLETEST=${locate('googletest')}`;
      configure(['-DOPLANE_TESTS=ON', sources]);
    },
    build: (targets, output) => build(folder, env, targets, output),
    test(args) {
      const always = ['--test-dir', folder, '--parallel', jobs, '--no-tests=error'];
      run('ctest', [...always, '--output-on-failure', ...args], { env });
    },
  };
}

/** Installs the wasm tree `library` in `folder`, and configures cmake/own_module there against it. */
export function ownModuleTree(folder, library, { only, projects }) {
  const { env } = library;
  const prefix = join(folder, 'installed');
  run('cmake', ['--install', library.folder, '--prefix', prefix], { env, stdio: 'pipe' });
  const args = ['-S', join(root, 'cmake/own_module'), '-B', folder, ...generatorFor(env)];
  args.push(`-DCMAKE_FIND_ROOT_PATH=${prefix}`);
  args.push(`-DONLY=${only.join(';')}`, `-DPROJECTS=${projects.join(';')}`);
  run('emcmake', ['cmake', ...args], { env, stdio: 'pipe' });
  return { build: (targets) => build(folder, env, targets) };
}
