// Finds, compiles and instantiates a wasm module.
import createModule from '#glue';
import { loadWasm, remedyForOwnFile } from '#wasm-source';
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
// A module whose only content is an exception that carries a v128: the two features that ours needs.
const PROBE = Uint8Array.of(...MAGIC, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0, 13, 3, 1, 0, 0);
// A function that takes a vector, and gives it to a relaxed instruction.
// prettier-ignore
const RELAXED_PROBE = Uint8Array.of(
  ...PROBE.subarray(0, 15), 3, 2, 1, 0, 10, 10, 1, 8, 0, 0x20, 0, 0xfd, 0x81, 2, 0x1a, 0x0b,
);

/** The module without threads, or the one with them. */
export interface Build {
  file: string;
  /** The option of createRuntime that replaces the file. */
  option: string;
  shared: boolean;
  createModule: typeof createModule;
  loadWasm: typeof loadWasm;
  /** Whether the package's own file is to be the one with relaxed SIMD. */
  relaxed?: boolean;
  relaxedBuild?: Build;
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
    const remedy = remedyForOwnFile('keep it beside the main one');
    throw failure(`cannot load the script oplane-threads (${cause.message}); ${remedy}`, cause);
  });
  const names = { file: 'oplane-threads.wasm', option: 'threadsWasm' };
  return (threaded ??= { ...names, shared: true, createModule, ...host });
}

/** The same with relaxed SIMD, if the engine has it. */
export function relaxedIfPossible(build: Build): Build {
  if (!globalThis.WebAssembly?.validate(RELAXED_PROBE)) return build;
  const file = build.file.replace('oplane', 'oplane-relaxed');
  return (build.relaxedBuild ??= { ...build, file, relaxed: true, defaultModule: undefined });
}

const supplyIt = ({ file, option }: Build) =>
  `pass the URL or the bytes of this package's ${file} as the '${option}' option`;

export const failure = (problem: string, cause?: unknown): OplaneError =>
  new OplaneError('LOAD_FAILED', `createRuntime: ${problem}`, { cause });

const noMemory = (cause: unknown) =>
  failure(`the host has no memory for the heap (${cause}); keep fewer runtimes`, cause);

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
  const source = await build.loadWasm(location, build.relaxed ?? false).catch((cause) => {
    const remedy = location === undefined ? remedyForOwnFile(supplyIt(build)) : supplyIt(build);
    throw failure(`cannot read ${location ?? build.file} (${cause.message}); ${remedy}`, cause);
  });
  if ('ok' in source) return compileResponse(build, source);
  return compileBytes(build, source, String(location ?? build.file));
}

async function compileSource(build: Build, wasm: unknown): Promise<WebAssembly.Module> {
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

/** Finds the module that the option `wasm` stands for, and compiles it. */
export async function compileModule(build: Build, wasm: unknown): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== 'object') throw failure('WebAssembly is missing or turned off here');
  if (!WebAssembly.validate(PROBE)) {
    throw failure(
      'this engine lacks WebAssembly exceptions or SIMD; use Node 20, Chrome 95, Firefox 100, Safari 16.4 or later',
    );
  }
  const module = await compileSource(build, wasm).catch(async (cause) => {
    if (cause instanceof OplaneError) throw cause;
    // The probe is valid, so only a policy can keep it from compiling.
    const remedy = await WebAssembly.compile(PROBE).then(
      () => 'check that the file is whole',
      () => "this host forbids it, as a Content Security Policy does without 'wasm-unsafe-eval'",
    );
    throw failure(`cannot compile the module (${cause.message ?? cause}); ${remedy}`, cause);
  });
  checkVersion(build, module);
  return module;
}

/** A host may set the whole maximum aside at once, and refuse a large one. Then half is tried. */
function reserveMemory({ shared }: Build, maxMemory: number) {
  const least = LEAST_MEMORY / PAGE_BYTES;
  let maximum = Math.floor(Math.min(maxMemory, MOST_MEMORY) / PAGE_BYTES);
  for (;;) {
    try {
      const memory = new WebAssembly.Memory({ initial: least - 1, maximum, shared });
      // V8 refuses in silence: it gives a shared memory that cannot grow.
      memory.grow(1);
      return { memory, maximum };
    } catch (cause) {
      maximum >>= 1;
      if (maximum < least) throw noMemory(cause);
    }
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
    if (/out of memory/i.test(cause)) throw noMemory(cause);
    const problem = `the module does not fit this package's script (${cause.message})`;
    throw failure(`${problem}; ${supplyIt(build)}`, cause);
  });
  return nativeOf(exports, instance);
}

export async function load(
  build: Build,
  module: WebAssembly.Module,
  maxMemory: number,
): Promise<{ native: Native; memory: WebAssembly.Memory; heapLimit: number }> {
  const { memory, maximum } = reserveMemory(build, maxMemory);
  const native = await instantiate(build, module, memory);
  native.limitHeap(maximum);
  return { native, memory, heapLimit: maximum * PAGE_BYTES };
}
