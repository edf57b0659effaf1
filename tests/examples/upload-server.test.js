// The values themselves are checked against PyTorch in vision.test.js.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRuntime } from 'oplane';
import { readNpy, writeNpy } from 'oplane/io';
import { imageInput } from '../../js/examples/image-to-input.mjs';
import { uploadHandler } from '../../js/examples/upload-server.mjs';
import { root } from '../../scripts/lib/process.mjs';

const SIZE = 96;

function imageOf(id) {
  const shape = [20 + ((id * 37) % 101), 20 + ((id * 53) % 89), 3];
  const bytes = Uint8Array.from({ length: shape[0] * shape[1] * 3 }, (_, i) => i * id);
  const file = Buffer.concat([Buffer.from(`P6 ${shape[1]} ${shape[0]} 255\n`), bytes]);
  return { shape, bytes, file };
}

async function post(port, body) {
  const [response] = await once(request({ port, method: 'POST' }).end(body), 'response');
  return { status: response.statusCode, body: await buffer(response) };
}

describe('the handler', () => {
  let op, server, port;
  const pending = new Set();
  beforeAll(async () => {
    op = await createRuntime();
    let calls = 0;
    const infer = async (input) => (await sleep(calls++ % 7), input.neg());
    const handle = uploadHandler(op, { size: SIZE, maxBytes: 50_000, infer });
    server = createServer((...args) => pending.add(handle(...args)));
    await once(server.listen(0, 'localhost'), 'listening');
    ({ port } = server.address());
  });
  afterAll(() => server.close());

  test('serves concurrent uploads of differing sizes in a flat heap', async () => {
    const judge = await createRuntime();
    const rounds = [];
    for (let round = 0; round < 12; round++) {
      const images = Array.from({ length: 25 }, (_, i) => imageOf(25 * round + i));
      const answers = await Promise.all(images.map(({ file }) => post(port, file)));
      images.forEach(({ bytes, shape }, i) => {
        const file = judge.scope(() =>
          writeNpy(imageInput(judge, judge.tensor(bytes, { shape }), { size: SIZE }).neg()),
        );
        expect(answers[i].body.equals(file)).toBe(true);
      });
      rounds.push(op.memory());
    }
    // What stays is the constants of the plans. Leaked tensors would take 70 MB.
    expect(rounds.at(-1)).toMatchObject({ tensors: 0, bytes: rounds[1].bytes });
    expect(rounds.at(-1).heapBytes).toBeLessThan(2 ** 24 + 1);
  });

  test('survives bad, oversized and abandoned uploads', async () => {
    const { file } = imageOf(1);
    const arrival = once(server, 'request');
    const abandoned = request({ port, method: 'POST' }).on('error', () => {});
    abandoned.write(file.subarray(0, 100));
    await arrival;
    abandoned.destroy();

    const bodies = ['<b>text</b>', file.subarray(0, -1), Buffer.alloc(50_001), file];
    const answers = await Promise.all(bodies.map((body) => post(port, body)));
    expect(answers.map(({ status }) => status)).toEqual([422, 422, 413, 200]);
    expect(`${answers[0].body}`).toBe('not a PGM, PPM or PAM image');
    await Promise.all(pending);
    expect(op.memory().tensors).toBe(0);
  });
});

test('the program serves on the port that it prints', async () => {
  const child = spawn(process.execPath, [join(root, 'js/examples/upload-server.mjs'), '0']);
  try {
    const [line] = await once(child.stdout, 'data');
    const { body } = await post(Number(/\d+/.exec(line)), imageOf(1).file);
    expect(readNpy(await createRuntime(), body).shape).toEqual([1, 3, 640, 640]);
  } finally {
    child.kill();
  }
});
