// Hosts that lack a global, or refuse what the runtime asks of them.
const { execFileSync } = require('node:child_process');
const { createRuntime } = require('oplane');

const MIB = 2 ** 20;
const PAGE = 2 ** 16;

/** What `scenario` gives for the package, in a process in which `setUp` ran before the import. */
function outcomeOf(setUp, scenario) {
  const program = `const { stdout } = process;
    require('node:worker_threads');
    ${setUp};
    (${scenario})(require(${JSON.stringify(require.resolve('oplane'))}))
      .catch(({ code, message }) => ({ code, message }))
      .then((outcome) => stdout.write(JSON.stringify(outcome)));`;
  return JSON.parse(execFileSync(process.execPath, ['--eval', program]));
}

describe('a host that limits the size of a memory', () => {
  const { Memory } = WebAssembly;
  afterEach(() => void (WebAssembly.Memory = Memory));

  /** Returns the list of the maximums that get asked for, in MiB. */
  function limitTo(limits) {
    const asked = [];
    WebAssembly.Memory = function (descriptor) {
      const bytes = descriptor.maximum * PAGE;
      asked.push(bytes / MIB);
      if (bytes <= limits[descriptor.shared ? 'shared' : 'plain']) return new Memory(descriptor);
      throw new RangeError('Out of memory');
    };
    return asked;
  }

  test.each([1, 2])('is asked for less, with threads: %i', async (threads) => {
    const asked = limitTo({ shared: 300 * MIB, plain: 300 * MIB });
    const op = await createRuntime({ threads });
    expect([op.threads, asked]).toEqual([threads, [4096, 2048, 1024, 512, 256]]);
    expect(() => op.empty([257 * MIB], { dtype: 'uint8' })).toThrow(
      expect.objectContaining({ code: 'OUT_OF_MEMORY' }),
    );
    expect(op.empty([200 * MIB], { dtype: 'uint8' }).size).toBe(200 * MIB);
    expect(op.ones([MIB]).sum().item()).toBe(MIB);
    op.dispose();
  });

  test("gives 'auto' one thread if it has no shared memory, and a count the cause", async () => {
    limitTo({ shared: 0, plain: Infinity });
    expect((await createRuntime({ threads: 'auto' })).threads).toBe(1);
    await expect(createRuntime({ threads: 2 })).rejects.toMatchObject({
      code: 'LOAD_FAILED',
      message: expect.stringMatching(/no memory for the heap \(RangeError: Out of memory\)/),
    });
  });
});

// Without its trap handler, V8 sets aside just a memory's maximum.
test('with 400 MiB of address space to spare, a heap that threads share still grows', () => {
  const run = (limit, maxMemory, report) => {
    const program = `require(${JSON.stringify(require.resolve('oplane'))})
      .createRuntime({ threads: 2, maxMemory: ${maxMemory} })
      .then((op) => process.stdout.write(String(${report})))`;
    const limited = `ulimit -v ${limit} && exec "$0" --disable-wasm-trap-handler --eval "$1"`;
    // With one arena, the address space that malloc takes is the same in every run.
    const env = { ...process.env, MALLOC_ARENA_MAX: '1' };
    return Number(execFileSync('sh', ['-c', limited, process.execPath, program], { env }));
  };
  const size = String.raw`/VmSize:\s+(\d+)/.exec(fs.readFileSync('/proc/self/status'))[1]`;
  const kibibytes = run('unlimited', 16 * MIB, size) + 400 * 1024;
  expect(run(kibibytes, 4096 * MIB, 'op.ones([2 ** 24]).sum().item()')).toBe(2 ** 24);
});

test('an instance that gets no memory is not blamed on the module', async () => {
  const refusal = new RangeError('WebAssembly.instantiate(): Out of memory: Cannot allocate');
  const instantiate = jest.spyOn(WebAssembly, 'instantiate').mockRejectedValue(refusal);
  const error = await createRuntime().catch((reason) => reason);
  instantiate.mockRestore();
  expect(error).toMatchObject({ code: 'LOAD_FAILED', message: expect.stringMatching(/no memory/) });
});

test("where workers are forbidden, 'auto' logs why it has one thread, and a count fails", () => {
  const setUp = `require('node:os').availableParallelism = () => 4;
    require('node:worker_threads').Worker = function () { throw new Error('not permitted'); }`;
  const outcome = outcomeOf(setUp, async ({ createRuntime }) => {
    const lines = [];
    const { threads } = await createRuntime({ threads: 'auto', logger: (l) => lines.push(l) });
    const { code, message } = await createRuntime({ threads: 2 }).catch((error) => error);
    return { threads, lines, code, message };
  });
  const message = 'createRuntime: cannot start a worker: not permitted';
  const lines = [`${message}; using one thread`];
  expect(outcome).toEqual({ threads: 1, lines, code: 'LOAD_FAILED', message });
});

describe('a host without', () => {
  const useEverything = async ({ createRuntime }) => {
    const op = await createRuntime({ threads: 2 });
    const stream = op.stream();
    const x = op.tensor([1, 2], { dtype: 'float16' });
    const total = op.plan((t) => t.square().sum(), [x]).run({ stream });
    await stream.synchronize();
    x.dispose();
    const outcome = { threads: op.threads, total: total.item(), tensors: op.memory().tensors };
    op.dispose();
    return outcome;
  };

  test.each([
    [['FinalizationRegistry', 'WeakRef'], 2],
    [['SharedArrayBuffer', 'Atomics'], 1],
    [['Float16Array', 'structuredClone', 'queueMicrotask', 'setImmediate', 'MessageChannel'], 2],
  ])('%j works', (names, threads) => {
    const setUp = names.map((name) => `delete globalThis.${name}`).join(';');
    expect(outcomeOf(setUp, useEverything)).toEqual({ threads, total: 5, tensors: 1 });
  });

  test('WebAssembly is told so', () => {
    expect(outcomeOf('delete globalThis.WebAssembly', useEverything)).toEqual({
      code: 'LOAD_FAILED',
      message: expect.stringMatching(/WebAssembly is missing or turned off/),
    });
  });
});

describe('Symbol.dispose works when a polyfill defines it', () => {
  // The engine's own cannot be deleted.
  const HIDE = `const engines = Symbol;
    globalThis.Symbol = (description) => engines(description);
    for (const key of Object.getOwnPropertyNames(engines)) {
      if (!/dispose|length|name/i.test(key)) Symbol[key] = engines[key];
    }`;

  test('after the import', () => {
    const outcome = outcomeOf(HIDE, async ({ createRuntime }) => {
      const before = typeof Symbol.dispose;
      Symbol.dispose = Symbol('Symbol.dispose');
      const op = await createRuntime();
      const handles = [op.ones([1]), op.workspace(8), op.plan(() => op.ones([1]))];
      for (const handle of handles) handle[Symbol.dispose]();
      const disposed = handles.map((handle) => handle.disposed);
      op[Symbol.dispose]();
      const afterwards = await (async () => op.ones([1]))().catch((error) => error.code);
      return { before, disposed, afterwards };
    });
    expect(outcome).toEqual({
      before: 'undefined',
      disposed: [true, true, true],
      afterwards: 'DISPOSED',
    });
  });

  test('after the runtime is made', () => {
    const outcome = outcomeOf(HIDE, async ({ createRuntime }) => {
      const op = await createRuntime();
      const older = op.ones([1]);
      Symbol.dispose = Symbol('Symbol.dispose');
      for (const tensor of [op.ones([1]), older]) tensor[Symbol.dispose]();
      return op.memory().tensors;
    });
    expect(outcome).toBe(0);
  });
});
