// Rewrites files with clang-format, Prettier and ruff.
//   npm run format -- [--changed] [paths]
import { run, runPackage } from './lib/process.mjs';
import { selectSources } from './lib/sources.mjs';
import { clangTool, ruff } from './lib/toolchain.mjs';

const { cpp, python, prettier } = selectSources();
if (cpp.length > 0) run(clangTool('clang-format'), ['-i', ...cpp]);
if (python.length > 0) {
  // To ruff, the order of imports is a matter for the linter.
  run(ruff(), ['check', '--quiet', '--select', 'I', '--fix-only', ...python]);
  run(ruff(), ['format', '--quiet', ...python]);
}
if (prettier.length > 0) runPackage('prettier', ['--write', '--log-level', 'warn', ...prettier]);
