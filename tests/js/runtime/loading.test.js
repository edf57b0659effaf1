const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { createRuntime, OplaneError } = require('oplane');

const WASM = path.join(__dirname, '../../../dist/oplane.wasm');
const bytes = fs.readFileSync(WASM);

const RESPONSES = {
  '/typed': [200, 'application/wasm', bytes],
  '/untyped': [200, 'application/octet-stream', bytes],
  '/page': [200, 'text/html', '<!doctype html>'],
  '/missing': [404, 'text/plain', 'no'],
};

let server;
const served = (route) => `http://127.0.0.1:${server.address().port}${route}`;

beforeAll((done) => {
  server = http.createServer(({ url }, response) => {
    if (url === '/hang-up') return response.destroy();
    const [status, type, body] = RESPONSES[url];
    response.writeHead(status, { 'content-type': type, connection: 'close' }).end(body);
  });
  server.listen(0, '127.0.0.1', done);
});
afterAll((done) => void server.close(done));

async function expectLoadFailure(options, message) {
  const error = await createRuntime(options).catch((reason) => reason);
  expect(error).toBeInstanceOf(OplaneError);
  expect(error).toMatchObject({ code: 'LOAD_FAILED', message: expect.stringMatching(message) });
}

test.each([
  ['a path', () => WASM],
  ['a file URL', () => pathToFileURL(WASM)],
  ['a URL', () => served('/typed')],
  ['a URL with the wrong media type', () => served('/untyped')],
  ['a response', () => fetch(served('/typed'))],
  ['bytes', () => bytes],
  ['an ArrayBuffer', () => new Uint8Array(bytes).buffer],
  ['a compiled module', () => new WebAssembly.Module(bytes)],
])('loads from %s', async (_, source) => {
  const op = await createRuntime({ wasm: await source() });
  expect(op.tensor([1n]).bitwiseOr(2).item()).toBe(3n);
});

test.each([
  ['a page served in its place', () => served('/page'), /text\/html.*not WebAssembly.*'wasm'/],
  ['a missing URL', () => served('/missing'), /404.*'wasm'/],
  ['a missing file', () => `${WASM}.absent`, /cannot read.*ENOENT.*'wasm'/],
  ['a server that hangs up', () => served('/hang-up'), /cannot read.*other side closed/],
  ['a truncated file', () => bytes.subarray(0, 1000), /cannot compile.*whole/],
  ['another module', () => Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0), /not this version/],
])('names the remedy for %s', (_, source, message) =>
  expectLoadFailure({ wasm: source() }, message),
);

test('names the engines to use where there is no SIMD', async () => {
  const validate = jest.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  await expectLoadFailure({}, /SIMD.*Node 20/).finally(() => validate.mockRestore());
});

test('tells its platform and its threads', async () => {
  expect(await createRuntime()).toMatchObject({ platform: 'simd128', threads: 1 });
});
