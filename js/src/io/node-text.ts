// Stands in for these globals in the CommonJS bundle: Jest's jsdom environment has neither.
export { TextDecoder, TextEncoder } from 'node:util';
