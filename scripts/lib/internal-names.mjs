// The properties that a minifier may rename, because only the wrapper's own code knows them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from './process.mjs';

const SOURCE = join(root, 'js/src');
// Users hold instances of these. An operator of their own must not meet a renamed field there.
const PUBLIC_CLASSES = /^(Arena|FloatScalar|Handle|OplaneError|Plan|Stream|Tensor|Workspace)$/;

/** The members of internal classes, but for names that any other type, object, string or `glue` has. */
export function internalNames(glue) {
  const [internal, shared] = [new Set(), new Set(glue.match(/\w+/g))];
  function visit(node) {
    if (ts.isClassElement(node) && !PUBLIC_CLASSES.test(node.parent.name?.text)) {
      internal.add(node.name?.text);
    } else if (
      ts.isClassElement(node) ||
      ts.isTypeElement(node) ||
      ts.isObjectLiteralElement(node)
    ) {
      shared.add(node.name?.text);
    } else if (ts.isStringLiteral(node)) shared.add(node.text);
    ts.forEachChild(node, visit);
  }
  for (const file of readdirSync(SOURCE, { recursive: true })) {
    if (!file.endsWith('.ts')) continue;
    const text = readFileSync(join(SOURCE, file), 'utf8');
    visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  }
  return [...internal].filter((name) => name && !shared.has(name));
}
