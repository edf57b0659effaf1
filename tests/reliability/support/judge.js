const vm = require('node:vm');
const { OplaneError } = require('oplane');
const { liveMemory } = require('../../js/support/runtime');
const { OwnError } = require('./values');

// For a few hundred calls: far more than they take, even on a busy machine.
const HANG_MILLISECONDS = 10_000;
const LONGEST_MESSAGE = 500;

const script = new vm.Script('action()');
const sandbox = vm.createContext({});

/** Makes calls that may be wrong, and keeps account of how they end. */
class Judge {
  /** How many were accepted, and how many were refused with each code. */
  outcomes = {};
  faults = [];

  /** Runs `action`, which makes calls. Unlike Jest's time limit, this interrupts an endless loop. */
  watch(action) {
    sandbox.action = action;
    try {
      script.runInContext(sandbox, { timeout: HANG_MILLISECONDS });
    } catch (cause) {
      throw new Error(`${this.current}: ${cause}`, { cause });
    }
  }

  /** Anything but an OplaneError or the test's own exception passes through. */
  call(op, text, action) {
    this.current = text;
    const before = liveMemory(op);
    let outcome = 'accepted';
    try {
      action();
    } catch (error) {
      if (!(error instanceof OplaneError || error instanceof OwnError)) throw error;
      outcome = error.code ?? 'own exception';
      const { tensors, bytes } = liveMemory(op);
      if (tensors > before.tensors || bytes > before.bytes) this.faults.push(`${text}: leaked`);
      if (error.message.length > LONGEST_MESSAGE) this.faults.push(`${text}: a long message`);
    }
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1;
  }
}

module.exports = { Judge };
