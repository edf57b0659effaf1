// The worker's end of a `Remote`.
import { createRuntime, type OplaneError, type Runtime, type RuntimeOptions } from 'oplane';
import { formatError } from './format.ts';
import type { Api, Reply, Request } from './remote.ts';

let loads = 0;

const send = (reply: Reply, transfer: Transferable[] = []) => self.postMessage(reply, { transfer });
const sendLoadState = () => send({ load: loads > 0 ? 'loading' : 'loaded' });

/** `createRuntime`, with the page kept informed. After a failed load it replaces this worker. */
export async function loadRuntime(options?: RuntimeOptions): Promise<Runtime> {
  loads++;
  sendLoadState();
  try {
    return await createRuntime(options);
  } catch (error) {
    if ((error as OplaneError).code !== 'LOAD_FAILED') throw error;
    send({ load: 'failed' });
    return await new Promise<never>(() => {});
  } finally {
    loads--;
    sendLoadState();
  }
}

/** Answers the page's calls. Typed arrays among a result's fields are moved to it, not copied. */
export function serve(api: Api): void {
  self.onmessage = async ({ data: { id, method, args } }: MessageEvent<Request>) => {
    try {
      const result = await api[method](...(args as never[]));
      const arrays = Object.values(result ?? {}).filter(ArrayBuffer.isView);
      send(
        { id, result },
        arrays.map(({ buffer }) => buffer),
      );
    } catch (error) {
      send({ id, problem: formatError(error) });
    }
  };
  sendLoadState();
}
