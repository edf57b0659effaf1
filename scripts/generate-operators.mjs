// Writes what is derived from the operators' declarations in C++.
//   node scripts/generate-operators.mjs GLUE WASM    js/src/operators.generated.ts; the build does this
//   npm run docs -- [--check]                        docs/operators.md, from the package as last built
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { operatorReference } from './lib/operator-reference.mjs';
import { operatorTypes } from './lib/operator-types.mjs';
import { fail, root } from './lib/process.mjs';

const require = createRequire(import.meta.url);

// Through the bare glue, since the wrapper cannot be bundled until this is done.
async function writeTypes(glue, wasm) {
  const module = new WebAssembly.Module(readFileSync(wasm));
  const native = await require(resolve(glue))({
    wasmMemory: new WebAssembly.Memory({ initial: 16, maximum: 1024 }),
    instantiateWasm: (imports, receive) =>
      receive(new WebAssembly.Instance(module, imports), module),
  });
  const check = (status) => {
    if (status < 0)
      fail(`cannot read the operators: ${native.UTF8ToString(native.errorAddress())}`);
  };
  const json = (status) => {
    check(status);
    return JSON.parse(native.UTF8ToString(native.textAddress()));
  };
  check(native.open('simd128'));
  const declarations = json(native.declareOperators());
  const operators = declarations.map((_, index) => json(native.describeOperator(index)));
  const text = operatorTypes({ operators, declarations });
  writeFileSync(join(root, 'js/src/operators.generated.ts'), text);
}

async function writeReference(onlyCheck) {
  const path = join(root, 'docs/operators.md');
  const { operators } = await require(root).createRuntime();
  const prettier = await import('prettier');
  const style = { ...(await prettier.resolveConfig(path)), filepath: path };
  const text = await prettier.format(operatorReference(operators), style);
  if (!onlyCheck) writeFileSync(path, text);
  else if (readFileSync(path, 'utf8') !== text) fail('docs/operators.md is stale: npm run docs');
}

const { values, positionals } = parseArgs({
  options: { docs: { type: 'boolean' }, check: { type: 'boolean' } },
  allowPositionals: true,
});
await (values.docs ? writeReference(values.check) : writeTypes(...positionals));
