// The relaxed modules, for embedded.ts. They are a script of their own, which few programs load.
export { default as plain } from '#relaxed-wasm';
export { default as threaded } from '#relaxed-threads-wasm';
