// Rewrites files with clang-format and Prettier.
//   npm run format -- [--changed] [paths]
import { run, runPackage } from './lib/process.mjs';
import { selectSources } from './lib/sources.mjs';
import { clangTool } from './lib/toolchain.mjs';

const { cpp, prettier } = selectSources();
if (cpp.length > 0) run(clangTool('clang-format'), ['-i', ...cpp]);
if (prettier.length > 0) runPackage('prettier', ['--write', '--log-level', 'warn', ...prettier]);
