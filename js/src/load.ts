// Finds, compiles and instantiates oplane.wasm.
import createModule from '#glue';
import { loadWasm } from '#wasm-source';
import { refuseValue, tagOf } from './checks.ts';
import { OplaneError } from './errors.ts';
import type { Native } from './native.ts';
import { FINGERPRINT } from './operators.generated.ts';

const PAGE_BYTES = 2 ** 16;
/** INITIAL_MEMORY in cmake/wasm_module.cmake. */
export const LEAST_MEMORY = 2 ** 20;
export const MOST_MEMORY = 2 ** 32;

const MAGIC = [0, 0x61, 0x73, 0x6d];
// A module whose only content is the type of a function that returns a v128.
const SIMD_PROBE = Uint8Array.of(...MAGIC, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);

const SUPPLY_IT = "pass the URL or the bytes of this package's oplane.wasm as the 'wasm' option";

// Runtimes share the default module, and so its optimised code.
let defaultModule: Promise<WebAssembly.Module> | undefined;

function failure(problem: string, cause?: unknown): OplaneError {
  const detail = cause ? ` (${(cause as Error).message})` : '';
  return new OplaneError('LOAD_FAILED', `createRuntime: ${problem}${detail}`, { cause });
}

function compileBytes(source: BufferSource, origin: string): Promise<WebAssembly.Module> {
  const bytes = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  if (MAGIC.some((byte, i) => bytes[i] !== byte)) {
    throw failure(`${origin} is not WebAssembly; ${SUPPLY_IT}`);
  }
  return WebAssembly.compile(bytes);
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (!response.ok) throw failure(`${response.url} gave status ${response.status}; ${SUPPLY_IT}`);
  const type = response.headers.get('content-type');
  if (type === 'application/wasm') return WebAssembly.compileStreaming(response);
  return compileBytes(await response.arrayBuffer(), `${response.url}, served as ${type},`);
}

async function compileLocation(location?: string | URL): Promise<WebAssembly.Module> {
  const source = await loadWasm(location).catch((cause) => {
    throw failure(`cannot read ${location ?? 'oplane.wasm'}; ${SUPPLY_IT}`, cause);
  });
  if ('ok' in source) return compileResponse(source);
  return compileBytes(source, String(location ?? 'oplane.wasm'));
}

async function compile(wasm: unknown): Promise<WebAssembly.Module> {
  if (wasm === undefined) {
    return (defaultModule ??= compileLocation().catch((error) => {
      defaultModule = undefined;
      throw error;
    }));
  }
  const tag = tagOf(wasm);
  if (tag === 'WebAssembly.Module') return wasm as WebAssembly.Module;
  if (tag === 'String' || tag === 'URL') return compileLocation(wasm as string | URL);
  if (tag === 'Response') return compileResponse(wasm as Response);
  if (tag === 'ArrayBuffer' || ArrayBuffer.isView(wasm)) {
    return compileBytes(wasm as BufferSource, "'wasm'");
  }
  refuseValue('createRuntime', 'wasm', wasm, 'a URL, bytes or a compiled module');
}

function reserveMemory(maxMemory: number): WebAssembly.Memory {
  const maximum = Math.floor(Math.min(maxMemory, MOST_MEMORY) / PAGE_BYTES);
  try {
    return new WebAssembly.Memory({ initial: LEAST_MEMORY / PAGE_BYTES, maximum });
  } catch (cause) {
    throw failure("cannot reserve the heap; lower 'maxMemory', or keep fewer runtimes", cause);
  }
}

async function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory) {
  const native = await new Promise<Native>((resolve, reject) => {
    createModule({
      wasmMemory: memory,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(reject);
      },
    }).then(resolve, reject);
  }).catch((cause) => {
    throw failure(`the module is not this version's; ${SUPPLY_IT}`, cause);
  });
  if (native.fingerprint?.() === FINGERPRINT) return native;
  throw failure(`the module is not this version's; ${SUPPLY_IT}`);
}

export async function load(
  wasm: unknown,
  maxMemory: number,
): Promise<{ native: Native; memory: WebAssembly.Memory }> {
  if (typeof WebAssembly !== 'object' || !WebAssembly.validate(SIMD_PROBE)) {
    throw failure(
      'this engine has no WebAssembly SIMD; use Node 20, Chrome 95, Firefox 100, Safari 16.4 or later',
    );
  }
  const module = await compile(wasm).catch((cause) => {
    if (cause instanceof OplaneError) throw cause;
    throw failure(
      "cannot compile the module; check that the file is whole, and that a Content Security Policy allows 'wasm-unsafe-eval'",
      cause,
    );
  });
  const memory = reserveMemory(maxMemory);
  return { native: await instantiate(module, memory), memory };
}
