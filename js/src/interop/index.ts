/** @module oplane/interop */
export { type AudioSamples, fromAudioBuffer, toAudioBuffer } from './audio.ts';
export { fromImageData, type ImagePixels, toImageData } from './image.ts';
export { fromNdarray, type NdarrayView, toNdarray } from './ndarray.ts';
export { fromOnnx, type OnnxTensor, toOnnx } from './onnx.ts';
export { fromTransferable, toTransferable, type TransferableTensor } from './transferable.ts';
