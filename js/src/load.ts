// Finds, compiles and instantiates a wasm module.
import createModule from '#glue';
import { loadWasm } from '#wasm-source';
import {
  type Exports,
  INTERFACE_VERSION,
  interfaceVersionOf,
  type Native,
  nativeOf,
} from './bridge/native.ts';
import { refuseValue, tagOf } from './checks.ts';
import { OplaneError } from './errors.ts';
import type { ThreadHost } from './threads/host.ts';

const PAGE_BYTES = 2 ** 16;
/** INITIAL_MEMORY in cmake/wasm_module.cmake. */
export const LEAST_MEMORY = 2 ** 20;
export const MOST_MEMORY = 2 ** 32;

const MAGIC = [0, 0x61, 0x73, 0x6d];
// A module whose only content is the type of a function that returns a v128.
const SIMD_PROBE = Uint8Array.of(...MAGIC, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);

/** The module without threads, or the one with them. */
export interface Build {
  file: string;
  /** The option of createRuntime that replaces the file. */
  option: string;
  shared: boolean;
  createModule: typeof createModule;
  loadWasm: typeof loadWasm;
  /** Runtimes share the default module, and so its optimised code. */
  defaultModule?: Promise<WebAssembly.Module>;
}

export const PLAIN_BUILD: Build = {
  file: 'oplane.wasm',
  option: 'wasm',
  shared: false,
  createModule,
  loadWasm,
};

let threaded: (Build & ThreadHost) | undefined;

/** Fetches the threaded build's script, the first time. */
export async function threadedBuild(): Promise<Build & ThreadHost> {
  const { createModule, host } = await import('#threads').catch((cause) => {
    throw failure('cannot load the script oplane-threads; keep it beside the main one', cause);
  });
  const names = { file: 'oplane-threads.wasm', option: 'threadsWasm' };
  return (threaded ??= { ...names, shared: true, createModule, ...host });
}

const supplyIt = ({ file, option }: Build) =>
  `pass the URL or the bytes of this package's ${file} as the '${option}' option`;

function failure(problem: string, cause?: unknown): OplaneError {
  const detail = cause ? ` (${(cause as Error).message})` : '';
  return new OplaneError('LOAD_FAILED', `createRuntime: ${problem}${detail}`, { cause });
}

function compileBytes(
  build: Build,
  source: BufferSource,
  origin: string,
): Promise<WebAssembly.Module> {
  const bytes = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  if (MAGIC.some((byte, i) => bytes[i] !== byte)) {
    throw failure(`${origin} is not WebAssembly; ${supplyIt(build)}`);
  }
  return WebAssembly.compile(bytes);
}

async function compileResponse(build: Build, response: Response): Promise<WebAssembly.Module> {
  if (!response.ok)
    throw failure(`${response.url} gave status ${response.status}; ${supplyIt(build)}`);
  const type = response.headers.get('content-type');
  if (type === 'application/wasm') return WebAssembly.compileStreaming(response);
  return compileBytes(build, await response.arrayBuffer(), `${response.url}, served as ${type},`);
}

async function compileLocation(build: Build, location?: string | URL): Promise<WebAssembly.Module> {
  const source = await build.loadWasm(location).catch((cause) => {
    throw failure(`cannot read ${location ?? build.file}; ${supplyIt(build)}`, cause);
  });
  if ('ok' in source) return compileResponse(build, source);
  return compileBytes(build, source, String(location ?? build.file));
}

async function compile(build: Build, wasm: unknown): Promise<WebAssembly.Module> {
  if (wasm === undefined) {
    return (build.defaultModule ??= compileLocation(build).catch((error) => {
      build.defaultModule = undefined;
      throw error;
    }));
  }
  const tag = tagOf(wasm);
  if (tag === 'WebAssembly.Module') return wasm as WebAssembly.Module;
  if (tag === 'String' || tag === 'URL') return compileLocation(build, wasm as string | URL);
  if (tag === 'Response') return compileResponse(build, wasm as Response);
  if (tag === 'ArrayBuffer' || ArrayBuffer.isView(wasm)) {
    return compileBytes(build, wasm as BufferSource, `'${build.option}'`);
  }
  refuseValue('createRuntime', build.option, wasm, 'a URL, bytes or a compiled module');
}

function checkVersion(build: Build, module: WebAssembly.Module): void {
  const version = interfaceVersionOf(module);
  if (version === INTERFACE_VERSION) return;
  const versions = `its interface version is ${version || '0 (none)'}, and the package's is ${INTERFACE_VERSION}`;
  throw failure(
    `the module is not this version's: ${versions}; build it again, or ${supplyIt(build)}`,
  );
}

function reserveMemory({ shared }: Build, maxMemory: number): WebAssembly.Memory {
  const maximum = Math.floor(Math.min(maxMemory, MOST_MEMORY) / PAGE_BYTES);
  try {
    return new WebAssembly.Memory({ initial: LEAST_MEMORY / PAGE_BYTES, maximum, shared });
  } catch (cause) {
    throw failure("cannot reserve the heap; lower 'maxMemory', or keep fewer runtimes", cause);
  }
}

async function instantiate(build: Build, module: WebAssembly.Module, memory: WebAssembly.Memory) {
  let instance!: WebAssembly.Instance;
  const exports = await new Promise<Exports>((resolve, reject) => {
    build
      .createModule({
        wasmMemory: memory,
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(module, imports)
            .then((made) => receive((instance = made), module))
            .catch(reject);
        },
      })
      .then(resolve, reject);
  }).catch((cause) => {
    throw failure(`the module does not fit this package's script; ${supplyIt(build)}`, cause);
  });
  return nativeOf(exports, instance);
}

export async function load(
  build: Build,
  wasm: unknown,
  maxMemory: number,
): Promise<{ native: Native; memory: WebAssembly.Memory }> {
  if (typeof WebAssembly !== 'object' || !WebAssembly.validate(SIMD_PROBE)) {
    throw failure(
      'this engine has no WebAssembly SIMD; use Node 20, Chrome 95, Firefox 100, Safari 16.4 or later',
    );
  }
  const module = await compile(build, wasm).catch((cause) => {
    if (cause instanceof OplaneError) throw cause;
    throw failure(
      "cannot compile the module; check that the file is whole, and that a Content Security Policy allows 'wasm-unsafe-eval'",
      cause,
    );
  });
  checkVersion(build, module);
  const memory = reserveMemory(build, maxMemory);
  return { native: await instantiate(build, module, memory), memory };
}
