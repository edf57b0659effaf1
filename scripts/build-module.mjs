// Builds a module with fewer operators, or with families of your own, for createRuntime({ wasm }).
//   npm run build:module -- --out DIR [--only name,name] [--family FOLDER]... [--threads]
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { cmakeTree, ownModuleTree } from './lib/cmake.mjs';
import { moduleTypes } from './lib/module-types.mjs';
import { announce, fail, progress, root, run } from './lib/process.mjs';

const USAGE = 'npm run build:module -- --out DIR [--only name,name] [--family FOLDER] [--threads]';

/** npm runs scripts in the checkout, and says where the user was. */
const usersPath = (path) => resolve(process.env.INIT_CWD ?? '', path);

function readCommandLine() {
  const list = { type: 'string', multiple: true, default: [] };
  const options = {
    out: { type: 'string' },
    only: list,
    family: list,
    threads: { type: 'boolean' },
  };
  let values;
  try {
    ({ values } = parseArgs({ options }));
  } catch (error) {
    fail(`${error.message}\n  ${USAGE}`);
  }
  if (!values.out) fail(`--out is missing\n  ${USAGE}`);

  const only = values.only.flatMap((names) => names.split(',')).map((name) => name.trim());
  const odd = only.find((name) => !/^[a-z][a-z\d]*$/i.test(name));
  if (odd !== undefined)
    fail(`--only has '${odd}'; expected names of operators, such as log1p,add`);

  const projects = [...new Set(values.family.map(usersPath))];
  const empty = projects.find((folder) => !existsSync(join(folder, 'CMakeLists.txt')));
  if (empty) fail(`--family is ${empty}; expected a folder with a CMakeLists.txt`);
  return { out: usersPath(values.out), only, projects, threads: values.threads };
}

/** The operators of a module, as the package finds them when it loads it. */
async function operatorsOf(options) {
  const { createRuntime } = await import(pathToFileURL(join(root, 'dist/oplane.js')).href);
  const op = await createRuntime(options).catch((error) =>
    fail(`the package in dist/ cannot load the module: ${error.message}`),
  );
  const { operators } = op;
  op.dispose();
  return operators;
}

function requireAll(names, operators) {
  const unknown = names.filter((name) => !operators.some((operator) => operator.name === name));
  if (unknown.length === 0) return;
  fail(`--only has ${unknown.join(', ')}; expected names from docs/operators.md or of a --family`);
}

/** The module refuses a name that it has twice, but does not know those that were left out. */
function requireNewNames(operators, standard) {
  const isImpostor = ({ name, summary }) =>
    standard.some((other) => other.name === name && other.summary !== summary);
  const name = operators.find(isImpostor)?.name;
  if (name) fail(`a family has an operator '${name}', but that name is taken; expected a new one`);
}

const { out, only, projects, threads } = readCommandLine();

if (!existsSync(join(root, 'dist/oplane.js')))
  run(process.execPath, ['scripts/build.mjs'], progress);
const standard = await operatorsOf({});
// With a family, a name may still turn out to be one of its own.
if (projects.length === 0) requireAll(only, standard);

announce('building the library');
const library = cmakeTree('wasm');
library.build(['oplane_capi', 'oplane_runtime', 'oplane_bindings', 'oplane_thread_bindings']);

announce('building the module');
// A tree for each choice, so that building one again compiles only what changed.
const choice = createHash('sha256').update(JSON.stringify([only, projects]));
const folder = join(root, 'build/modules', choice.digest('hex').slice(0, 12));
const tree = ownModuleTree(folder, library, { only, projects });
tree.build(['module_release', ...(threads ? ['threads_release'] : [])]);

const linked = (file) => join(folder, 'release', file);
const operators = await operatorsOf({ wasm: linked('oplane.wasm') });
requireAll(only, operators);
requireNewNames(operators, standard);
if (threads) await operatorsOf({ threads: 2, threadsWasm: linked('oplane-threads.wasm') });

mkdirSync(out, { recursive: true });
writeFileSync(join(out, 'oplane.d.ts'), moduleTypes(operators, standard));
for (const file of ['oplane.wasm', ...(threads ? ['oplane-threads.wasm'] : [])]) {
  copyFileSync(linked(file), join(out, file));
  const kilobytes = gzipSync(readFileSync(linked(file)), { level: 9 }).length / 1000;
  announce(`${join(out, file)}: ${operators.length} operators, ${kilobytes.toFixed(1)} KB gzipped`);
}
