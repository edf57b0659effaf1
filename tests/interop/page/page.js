import * as interop from '../../../dist/oplane-interop.browser.js';
import * as io from '../../../dist/oplane-io.browser.js';
import { createRuntime, OplaneError } from '../../../dist/oplane.browser.js';

/** The code and message of what `action` throws, if that is the main entry's OplaneError. */
function refusal(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof OplaneError)) throw error;
    return `${error.code} ${error.message}`;
  }
}

const op = await createRuntime({ threads: crossOriginIsolated ? 2 : 1 });
globalThis.kit = { op, refusal, ...io, ...interop };
