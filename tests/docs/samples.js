// Turns the ```js blocks of a page into programs. docs/development.md states the convention.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/process.mjs';

const BLOCK = /^((?:<!--(?:(?!-->)[^])*-->\s*)*)```js\n([^]*?)^```$/gm;
const GIVEN = /<!-- given:([^]*?)-->/g;
const IMPORT = /^import ([^;]+?) from ('.+?');/gm;
// An expression on one line, and a comment that starts with its value.
const SHOWN =
  /^( *)(?!const |let |using |return )(\w.*); \/\/ ((?:[a-z]+\d* )?(?:\[.*\]|\{.*\})|-?\d[\d.…n]*|true|false|'.*')(?::.*)?$/gm;
const RUNTIME = "import { createRuntime } from 'oplane';\nconst op = await createRuntime();";

export const PAGES = [
  'README.md',
  ...readdirSync(join(root, 'docs')).map((f) => `docs/${f}`),
].filter((page) => page.endsWith('.md'));

export const readPage = (page) => readFileSync(join(root, page), 'utf8');

/** An import declaration as a statement, which may stand in a nested block. */
function importStatement(_, names, path) {
  if (names.startsWith('* as ')) return `const ${names.slice(5)} = await import(${path});`;
  const pattern = names.startsWith('{') ? names.replaceAll(' as ', ': ') : `{ default: ${names} }`;
  return `const ${pattern} = await import(${path});`;
}

const checkShown = (code) =>
  code.replace(
    SHOWN,
    (_, indent, value, text) => `${indent}shown(${value}, ${JSON.stringify(text)});`,
  );

/** One module, in which each part sees the names of those before it and may declare them again. */
function nest([first, ...rest]) {
  const inner = rest.map((part) => `{\n${part.replace(IMPORT, importStatement)}`).join('\n');
  return `import { shown } from './shown.mjs';\n${first}\n${inner}${'}'.repeat(rest.length)}\n`;
}

/** The programs of a page, each with the line of its first block. */
export function programsOf(page) {
  const text = readPage(page);
  const programs = [];
  for (const { 1: comments, 2: code, index } of text.matchAll(BLOCK)) {
    const given = [...comments.matchAll(GIVEN)].map(([, statements]) => statements);
    const isWhole = code.includes('createRuntime(') && code.includes('import ');
    if (isWhole || programs.length === 0) {
      const line = text.slice(0, index + comments.length).split('\n').length;
      programs.push({ page, line, parts: isWhole ? [] : [RUNTIME] });
    }
    programs.at(-1).parts.push(...given, checkShown(code));
  }
  return programs.map(({ parts, ...program }) => ({ ...program, source: nest(parts) }));
}
