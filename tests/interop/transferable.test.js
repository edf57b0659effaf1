import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { createRuntime } from 'oplane';
import { fromTransferable, toTransferable } from 'oplane/interop';
import { expectEarlyRefusal } from '../support/refusal.js';

const sender = await createRuntime({ threads: 2 });
const op = await createRuntime();
const { port1, port2 } = new MessageChannel();
afterAll(() => {
  sender.dispose();
  port1.close();
});

function post(message) {
  port1.postMessage(message, [message.buffer]);
  return receiveMessageOnPort(port2).message;
}

test.each(op.operators.find(({ name }) => name === 'clone').dtypes)(
  '%s moves out of a shared heap',
  (dtype) => {
    const grid = sender.arange(6).reshape([2, 3]).to(dtype);
    for (const tensor of [grid, grid.index('::-1, 1:'), grid.index('1, 2'), grid.index(':0')]) {
      const message = toTransferable(tensor);
      const arrived = fromTransferable(op, post(message));
      expect(message.buffer.byteLength).toBe(0);
      expect([arrived.dtype, arrived.shape]).toEqual([dtype, tensor.shape]);
      expect(arrived.toArray()).toEqual(tensor.toArray());
    }
  },
);

test('refusals', () => {
  const sent = toTransferable(op.ones([2]));
  const arrived = post(sent);
  const refuses = (message, text) =>
    expectEarlyRefusal(op, 'INVALID_ARGUMENT', text, () => fromTransferable(op, message));
  refuses(sent, 'transferred away');
  refuses({ ...arrived, shape: [3] }, 'has 8 bytes; expected 12');
  refuses({ ...arrived, dtype: 'constructor' }, '{ dtype, shape, buffer }');
  refuses(undefined, '{ dtype, shape, buffer }');
});
