// Turns js/src and Emscripten's glue into the bundles and type declarations of dist/.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { fail, progress, root, runPackage } from './process.mjs';

// The bundles differ only in their format and in how they find oplane.wasm.
const BUNDLES = [
  { file: 'oplane.browser.js', format: 'esm', wasmSource: 'browser' },
  { file: 'oplane.js', format: 'esm', wasmSource: 'node' },
  { file: 'oplane.cjs', format: 'cjs', wasmSource: 'commonjs' },
];

/** An esbuild plugin that resolves each '#name' in `paths` to its file. */
function resolveImports(paths) {
  return {
    name: 'resolve-imports',
    setup: (bundler) => bundler.onResolve({ filter: /^#/ }, ({ path }) => ({ path: paths[path] })),
  };
}

export async function bundle(glue) {
  for (const { file, format, wasmSource } of BUNDLES) {
    const source = join(root, `js/src/wasm-source/${wasmSource}.ts`);
    await build({
      absWorkingDir: root,
      entryPoints: ['js/src/index.ts'],
      outfile: `dist/${file}`,
      bundle: true,
      format,
      platform: wasmSource === 'browser' ? 'browser' : 'node',
      target: 'es2022',
      sourcemap: true,
      // Identifiers stay: users see class and function names in errors, stacks and the console,
      // and esbuild's keepNames would restore them at a cost on every closure created.
      minifySyntax: true,
      minifyWhitespace: true,
      plugins: [resolveImports({ '#glue': glue, '#wasm-source': source })],
    }).catch(() => fail(`could not bundle dist/${file}`));
  }
}

/** Writes dist/types, with each declaration once for `import` and once for `require`. */
export function emitDeclarations() {
  const emitted = join(root, 'build/types');
  const types = join(root, 'dist/types');
  for (const folder of [emitted, types]) rmSync(folder, { recursive: true, force: true });
  const emit = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--noCheck'];
  runPackage('tsc', ['--project', 'js', ...emit, '--outDir', emitted], progress);

  for (const file of readdirSync(emitted, { recursive: true })) {
    if (!file.endsWith('.d.ts') || file.startsWith('wasm-source')) continue;
    const text = readFileSync(join(emitted, file), 'utf8');
    const importing = (extension) => text.replace(/(['"]\.\.?\/[^'"]+)\.ts\b/g, `$1.${extension}`);
    const target = join(types, file);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, importing('js'));
    writeFileSync(target.replace(/ts$/, 'cts'), importing('cjs'));
  }
}
