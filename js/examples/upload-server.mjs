// Serves uploaded images back as a vision model's input, many at a time, in a heap that stays flat.
//   node upload-server.mjs <port>
//   curl --data-binary @photo.ppm localhost:<port> --output input.npy
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRuntime } from 'oplane';
import { writeNpy } from 'oplane/io';
import { imageInput } from './image-to-input.mjs';
import { readNetpbm } from './netpbm.mjs';
import { runAsProgram } from './program.mjs';

const withStatus = (status, error) => Object.assign(error, { status });

async function readImage(request, maxBytes) {
  const chunks = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > maxBytes)
      throw withStatus(413, new Error(`the upload has over ${maxBytes} bytes`));
    chunks.push(chunk);
  }
  try {
    return readNetpbm(Buffer.concat(chunks));
  } catch (error) {
    throw withStatus(422, error);
  }
}

/**
 * A handler for `http.createServer`, which takes a PPM, PGM or PAM image of any size and answers
 * with an .npy file. `infer` stands for a model, which may take its time over the tensor.
 */
export function uploadHandler(op, { size = 640, maxBytes = 2 ** 25, infer = (x) => x } = {}) {
  // One plan for each of the latest sizes.
  const preprocess = op.compile((pixels) => imageInput(op, pixels, { size }));

  return async (request, response) => {
    // In TypeScript or on Node 24, `using arena = op.arena()` replaces the `finally`.
    const arena = op.arena();
    try {
      const { bytes, shape } = await readImage(request, maxBytes);
      const input = preprocess(arena.own(op.tensor(bytes, { shape })));
      const file = writeNpy(await infer(input));
      response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(file);
    } catch (error) {
      const headers = { 'content-type': 'text/plain; charset=utf-8', connection: 'close' };
      response.writeHead(error.status ?? 500, headers).end(error.status && error.message);
    } finally {
      arena.dispose();
    }
  };
}

await runAsProgram(
  import.meta.url,
  async (port) => {
    const server = createServer(uploadHandler(await createRuntime()));
    await once(server.listen(Number(port), 'localhost'), 'listening');
    console.log(`listening on port ${server.address().port}`);
  },
  'a port',
);
