// Turns js/src and Emscripten's glue into the bundles and type declarations of dist/.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { minify } from 'terser';
import { internalNames } from './internal-names.mjs';
import { fail, progress, root, runPackage } from './process.mjs';

const EXTENSIONS = { browser: 'browser.js', node: 'js', commonjs: 'cjs', embedded: 'embedded.js' };
const THREAD_SCRIPTS = {
  browser: 'oplane-threads.js',
  node: 'oplane-threads.cjs',
  commonjs: 'oplane-threads.cjs',
  embedded: 'oplane-threads.embedded.js',
};

const forEveryHost = (name, settings) =>
  Object.keys(EXTENSIONS).map((host) => ({
    file: `${name}.${EXTENSIONS[host]}`,
    host,
    ...settings,
  }));

// An entry's four bundles differ only in their format and in how they find their files. What
// threads need is in files of its own, which are loaded only when they are used.
const BUNDLES = [
  ...forEveryHost('oplane', { entry: 'index' }),
  ...forEveryHost('oplane-io', { entry: 'io/index', isAddOn: true, includes: 'fflate' }),
  ...forEveryHost('oplane-interop', { entry: 'interop/index', isAddOn: true }),
  { file: 'oplane-threads.js', entry: 'threads/browser', host: 'browser' },
  { file: 'oplane-threads.cjs', entry: 'threads/node', host: 'commonjs' },
  { file: 'oplane-worker.js', entry: 'threads/worker', host: 'browser' },
  { file: 'oplane-worker.cjs', entry: 'threads/node-worker', host: 'commonjs' },
  { file: 'oplane-relaxed.embedded.js', entry: 'wasm-source/relaxed', host: 'embedded' },
  // After the worker's script, which it embeds.
  { file: 'oplane-threads.embedded.js', entry: 'threads/embedded', host: 'embedded' },
];

/** An esbuild plugin that resolves each '#name' in `paths` to its file. A relative one stays out. */
function resolveImports(paths) {
  const resolve = ({ path }) => ({ path: paths[path], external: paths[path].startsWith('./') });
  return {
    name: 'resolve-imports',
    setup: (bundler) => bundler.onResolve({ filter: /^#/ }, resolve),
  };
}

/** An esbuild plugin that takes OplaneError from the main bundle, so that there is one class. */
function shareErrors(host) {
  const main = { path: `./oplane.${EXTENSIONS[host]}`, external: true };
  return {
    name: 'share-errors',
    setup: (bundler) => bundler.onResolve({ filter: /^\.+\/errors\.ts$/ }, () => main),
  };
}

/**
 * An esbuild plugin that spares the download two parts of Emscripten's glue: its own ways of loading
 * the module, and its CommonJS exports. Another version's glue may stay as it is, and still works.
 */
function trimGlue(glue) {
  const contents = readFileSync(glue, 'utf8')
    .replace('if(Module["instantiateWasm"])', 'if(true)')
    .replace(/readAsync=async.*?\+response\.url\)}/, '')
    .replace(/^if \(typeof exports === 'object'.*/ms, 'export default createModule;');
  const load = ({ path }) => (path === glue ? { contents } : undefined);
  return { name: 'trim-glue', setup: (bundler) => bundler.onLoad({ filter: /\.cjs$/ }, load) };
}

function licenceOf(name) {
  const text = readFileSync(join(root, 'node_modules', name, 'LICENSE'), 'utf8');
  return `/*! Includes ${name}.\n\n${text.trim()}\n*/`;
}

export async function bundle(glue, threadedGlue) {
  for (const { file, entry, host, isAddOn, includes } of BUNDLES) {
    const paths = {
      '#glue': glue,
      '#threaded-glue': threadedGlue,
      '#wasm-source': join(root, `js/src/wasm-source/${host}.ts`),
      '#threads': `./${THREAD_SCRIPTS[host]}`,
      '#wasm': join(root, entry === 'index' ? 'dist/oplane.wasm' : 'dist/oplane-threads.wasm'),
      '#relaxed': './oplane-relaxed.embedded.js',
      '#relaxed-wasm': join(root, 'dist/oplane-relaxed.wasm'),
      '#relaxed-threads-wasm': join(root, 'dist/oplane-relaxed-threads.wasm'),
      '#worker-script': join(root, 'dist/oplane-worker.cjs'),
    };
    await build({
      absWorkingDir: root,
      entryPoints: [`js/src/${entry}.ts`],
      outfile: `dist/${file}`,
      bundle: true,
      format: host === 'commonjs' ? 'cjs' : 'esm',
      platform: host === 'browser' ? 'browser' : 'node',
      target: 'es2022',
      // Jest's default settings allow only `require`.
      supported: { 'dynamic-import': host !== 'commonjs' },
      loader: { '.wasm': 'base64' },
      // A map would hold what is embedded a second time.
      sourcemap: host !== 'embedded',
      // Identifiers stay where nothing is downloaded, since users see them in stack traces.
      // esbuild's keepNames would restore them at a cost on every closure created.
      minifyIdentifiers: host === 'browser',
      minifySyntax: true,
      minifyWhitespace: true,
      banner: includes ? { js: licenceOf(includes) } : {},
      inject: host === 'commonjs' && entry === 'io/index' ? ['js/src/io/node-text.ts'] : [],
      plugins: isAddOn ? [shareErrors(host)] : [resolveImports(paths), trimGlue(glue)],
    }).catch(() => fail(`could not bundle dist/${file}`));
  }
}

/** A second minifier takes a further 7 % off the one script that every page downloads. */
export async function squeezeBrowserBundle(glue) {
  const file = join(root, 'dist/oplane.browser.js');
  const sourceMap = { content: readFileSync(`${file}.map`, 'utf8'), url: 'oplane.browser.js.map' };
  const regex = new RegExp(`^(${internalNames(readFileSync(glue, 'utf8')).join('|')})$`);
  const mangle = { properties: { regex } };
  const options = { module: true, ecma: 2020, compress: { passes: 3 }, mangle, sourceMap };
  const { code, map } = await minify(readFileSync(file, 'utf8'), options);
  writeFileSync(file, code);
  writeFileSync(`${file}.map`, map);
}

/** Typed arrays are generic only from TypeScript 5.7. This says the same to any version. */
const forOlderCompilers = (declarations) =>
  declarations.replace(/(\w+Array)<ArrayBuffer>/g, "ReturnType<$1['slice']>");

/** Writes dist/types, with each declaration once for `import` and once for `require`. */
export function emitDeclarations() {
  const emitted = join(root, 'build/types');
  const types = join(root, 'dist/types');
  for (const folder of [emitted, types]) rmSync(folder, { recursive: true, force: true });
  const emit = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--noCheck'];
  runPackage('tsc', ['--project', 'js', ...emit, '--outDir', emitted], progress);

  for (const file of readdirSync(emitted, { recursive: true })) {
    if (!file.endsWith('.d.ts') || /^(wasm-source|threads|io\/node-text)/.test(file)) continue;
    const text = forOlderCompilers(readFileSync(join(emitted, file), 'utf8'));
    const importing = (extension) => text.replace(/(['"]\.\.?\/[^'"]+)\.ts\b/g, `$1.${extension}`);
    const target = join(types, file);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, importing('js'));
    writeFileSync(target.replace(/ts$/, 'cts'), importing('cjs'));
  }
}
