// Both entries from a plain module script, with an ordinary heap and with a shared one.
import { root } from '../../scripts/lib/process.mjs';
import { browse } from '../support/browser.js';

describe.each([false, true])('isolated: %s', (isolated) => {
  const open = browse(root, { isolated });
  let page, kit;
  const inPage = (fn) => page.evaluate(fn, kit);

  beforeAll(async () => {
    page = await open('/tests/interop/page/index.html');
    kit = await page.waitForFunction(() => globalThis.kit);
    expect(await inPage(({ op }) => op.ones([1]).data.buffer instanceof ArrayBuffer)).toBe(
      !isolated,
    );
  });

  test('files go through a Blob and back', async () => {
    const results = await inPage(async ({ op, refusal, ...io }) => {
      const é = op
        .tensor([
          [1, 2],
          [3, 4],
        ])
        .transpose(0, 1);
      const saved = (bytes) => new Blob([bytes]).arrayBuffer();
      const inHeap = op.tensor(io.writeSafetensors({ é }));
      return [
        io.readNpy(op, await saved(io.writeNpy(é))).toArray(),
        io.readNpz(op, await saved(io.writeNpz({ é }, { compress: true }))).é.toArray(),
        io.readSafetensors(op, inHeap.data).é.toArray(),
        refusal(() => io.readNpy(op, new ArrayBuffer(0))),
      ];
    });
    const values = [
      [1, 3],
      [2, 4],
    ];
    expect(results).toEqual([values, values, values, 'BAD_FILE readNpy: the file is empty']);
  });

  test("a canvas's pixels are mirrored and drawn again", async () => {
    const [shape, dtype, drawn] = await inPage(({ op, fromImageData, toImageData }) => {
      const canvas = new OffscreenCanvas(2, 1).getContext('2d');
      canvas.fillStyle = 'rgb(10 20 30)';
      canvas.fillRect(0, 0, 1, 1);
      const pixels = fromImageData(op, canvas.getImageData(0, 0, 2, 1));
      canvas.putImageData(toImageData(pixels.flip([1])), 0, 0);
      return [pixels.shape, pixels.dtype, [...canvas.getImageData(0, 0, 2, 1).data]];
    });
    expect([shape, dtype, drawn]).toEqual([[1, 2, 4], 'uint8', [0, 0, 0, 0, 10, 20, 30, 255]]);
  });

  test('grey and RGB become RGBA', async () => {
    const images = await inPage(({ op, toImageData }) =>
      [
        [[1], [2]],
        [[[1], [2]]],
        [[[1, 2]]],
        [
          [
            [1, 2, 3],
            [4, 5, 6],
          ],
        ],
      ].map((values) => {
        const image = toImageData(op.tensor(values, { dtype: 'uint8' }), {
          colorSpace: 'display-p3',
        });
        return `${image.width}×${image.height} ${image.colorSpace} ${image.data}`;
      }),
    );
    expect(images).toEqual([
      '1×2 display-p3 1,1,1,255,2,2,2,255',
      '2×1 display-p3 1,1,1,255,2,2,2,255',
      '1×1 display-p3 1,1,1,2',
      '2×1 display-p3 1,2,3,255,4,5,6,255',
    ]);
  });

  test('interleaved frames play through Web Audio and come back as channels', async () => {
    const results = await inPage(async ({ op, fromAudioBuffer, toAudioBuffer }) => {
      const frames = op.tensor([
        [1, -1],
        [0.5, -0.5],
        [0.25, 0],
      ]);
      const buffer = toAudioBuffer(frames.transpose(0, 1), { sampleRate: 8000 });
      const context = new OfflineAudioContext(2, 3, 8000);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(new GainNode(context, { gain: 0.5 })).connect(context.destination);
      source.start();
      const mono = toAudioBuffer(frames.select(1, 0), { sampleRate: 44100 });
      const played = fromAudioBuffer(op, await context.startRendering());
      return [played.toArray(), mono.sampleRate, fromAudioBuffer(op, mono).toArray()];
    });
    expect(results).toEqual([
      [
        [0.5, 0.25, 0.125],
        [-0.5, -0.25, 0],
      ],
      44100,
      [[1, 0.5, 0.25]],
    ]);
  });

  test('a tensor moves to a worker and back', async () => {
    const results = await inPage(async ({ op, fromTransferable, toTransferable }) => {
      const worker = new Worker('worker.js', { type: 'module' });
      const message = toTransferable(op.tensor([1, 2.5], { dtype: 'bfloat16' }));
      worker.postMessage(message, [message.buffer]);
      const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
      const doubled = fromTransferable(op, data);
      return [message.buffer.byteLength, doubled.dtype, doubled.toArray()];
    });
    expect(results).toEqual([0, 'bfloat16', [2, 5]]);
  });

  test('refusals', async () => {
    const messages = await inPage(({ op, refusal, ...kit }) => {
      const bytes = (...shape) => op.zeros(shape, { dtype: 'uint8' });
      return [
        () => kit.toImageData(op.zeros([2, 2])),
        () => kit.toImageData(bytes(3, 8, 8)),
        () => kit.toImageData(bytes(0, 8)),
        () => kit.toImageData(bytes(1, 1), { colorSpace: 'cmyk' }),
        () => kit.fromImageData(op, new OffscreenCanvas(1, 1)),
        () => kit.toAudioBuffer(bytes(8), { sampleRate: 8000 }),
        () => kit.toAudioBuffer(op.zeros([100, 2]), { sampleRate: 8000 }),
        () => kit.toAudioBuffer(op.zeros([8])),
        () => kit.toAudioBuffer(op.zeros([8]), { sampleRate: 1 }),
        () => kit.fromAudioBuffer(op, new Float32Array(8)),
      ].map(refusal);
    });
    const expected = [
      /^UNSUPPORTED_DTYPE toImageData: .*to\('uint8'\)/,
      /^SHAPE_MISMATCH toImageData: .*\[3, 8, 8\]/,
      /^SHAPE_MISMATCH toImageData: .*not empty/,
      /^INVALID_ARGUMENT toImageData: .*cmyk/,
      /^INVALID_ARGUMENT fromImageData: .*getImageData/,
      /^UNSUPPORTED_DTYPE toAudioBuffer: .*to\('float32'\)/,
      /^SHAPE_MISMATCH toAudioBuffer: .*\[100, 2\]/,
      /^INVALID_ARGUMENT toAudioBuffer: 'sampleRate' is undefined/,
      /^INVALID_ARGUMENT toAudioBuffer: .*sample rate/,
      /^INVALID_ARGUMENT fromAudioBuffer: .*an AudioBuffer/,
    ];
    expect(messages).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });
});
