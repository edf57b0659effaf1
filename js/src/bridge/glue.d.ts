import type { Exports } from './native.ts';

/** Emscripten's glue, which is given its memory and its instance. */
export default function createModule(options: {
  wasmMemory: WebAssembly.Memory;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<Exports>;
