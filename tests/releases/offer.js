// What a built checkout offers to programs, as facts about subjects: `{ subject: [fact] }`. They are
// worded so that a later version which takes or gives more still has every one of them.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(import.meta.url);
const ts = require('typescript');

// A parameter of one type also takes what these do.
const NARROWER = {
  Tensor: ['Scalar', 'Float', 'Int', 'Bool'],
  Scalar: ['Float', 'Int', 'Bool'],
  Floats: ['Float', 'Ints', 'Int'],
  Float: ['Int'],
  Ints: ['Int'],
};

const manifestOf = (checkout) => JSON.parse(readFileSync(join(checkout, 'package.json')));

/** Each entry of the package, such as 'oplane/io', and its files by condition. */
const entriesOf = (checkout) =>
  Object.entries(manifestOf(checkout).exports)
    .filter(([, files]) => files.types)
    .map(([subpath, files]) => [join('oplane', subpath), files]);

/** The exports of each entry, by its name. */
export const load = (checkout) =>
  Object.fromEntries(
    entriesOf(checkout).map(([name, { node }]) => [name, require(join(checkout, node.require))]),
  );

async function packageOffer(checkout) {
  const offer = {
    'package subpaths': Object.keys(manifestOf(checkout).exports),
    dist: readdirSync(join(checkout, 'dist')).filter((file) => !file.endsWith('.map')),
  };
  for (const [name, { node, module }] of entriesOf(checkout)) {
    offer[`${name} by require`] = Object.keys(require(join(checkout, node.require)));
    offer[`${name} by import`] = Object.keys(await import(join(checkout, node.import)));
    offer[`${name} in a browser`] = Object.keys(await import(join(checkout, module)));
  }
  return offer;
}

/** Every exported name, with the members, values, arguments and options that it declares. */
function declaredOffer(checkout) {
  const entries = entriesOf(checkout).map(([name, { types }]) => [
    name,
    join(checkout, types.import),
  ]);
  const options = { module: ts.ModuleKind.Node16, types: [], strict: true };
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();

  const isOurs = ({ declarations = [] }) =>
    declarations.some((node) => node.getSourceFile().fileName.startsWith(join(checkout, 'dist')));
  const alternatives = (type) => (type.isUnion() ? type.types : [type]);
  const membersOf = (type) => type.getNonNullableType().getProperties().filter(isOurs);
  // TypeScript names a symbol key as `__@dispose@12`.
  const nameOf = ({ name }) => name.replace(/^__@(\w+)@\d+$/, 'Symbol.$1');

  /** The numbers of arguments that a function can be called with, and its options. */
  function callsOf(name, symbol) {
    const calls = [];
    for (const { parameters } of checker.getTypeOfSymbol(symbol).getCallSignatures()) {
      for (const [i, parameter] of parameters.entries()) {
        if (checker.isOptionalParameter(parameter.valueDeclaration)) calls.push(`${i} arguments`);
        if (parameter.name !== 'options') continue;
        const options = membersOf(checker.getTypeOfSymbol(parameter));
        calls.push(...options.map((option) => `${option.name} in argument ${i + 1}`));
      }
      calls.push(`${parameters.length} arguments`);
    }
    return calls.map((call) => `${name}(${call})`);
  }

  const offer = {};
  for (const [entry, file] of entries) {
    const exported = checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(file)),
    );
    offer[`${entry} declares`] = exported.map(nameOf);
    for (const alias of exported) {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const members = type.isUnion() ? [] : membersOf(type);
      offer[`declared ${alias.name}`] = [
        ...alternatives(type).flatMap((each) => (each.isStringLiteral() ? `'${each.value}'` : [])),
        ...members.flatMap((member) => [nameOf(member), ...callsOf(nameOf(member), member)]),
        ...callsOf('', symbol),
      ];
    }
  }
  return offer;
}

/** Which of the declared members real objects have. */
function objectOffer(op, declared) {
  const tensor = op.ones([2]);
  const plan = op.plan((x) => x.cumsum(0).sum(), [tensor]);
  const profile = op.profile(() => plan.run());
  const objects = {
    Runtime: op,
    Tensor: tensor,
    Plan: plan,
    Step: plan.steps[0],
    Region: plan.regions[0],
    Workspace: op.workspace(16),
    Stream: op.stream(),
    Profile: profile,
    ProfiledStep: profile.steps[0],
    MemoryUsage: op.memory(),
    OperatorInfo: op.operators[0],
    ParameterInfo: op.operators[0].parameters[0],
  };
  return Object.fromEntries(
    Object.entries(objects).map(([name, object]) => [
      `a real ${name}`,
      declared[`declared ${name}`].filter((member) => member in object),
    ]),
  );
}

function parameterFacts({ name, type, fallback, optional, positional }, position) {
  const types = type.split('|').flatMap((each) => [each, ...(NARROWER[each] ?? [])]);
  return [
    positional ? `${name} is argument ${position + 1}` : `${name} is an option`,
    ...types.map((each) => `${name}: ${each}`),
    ...(optional ? [`${name} is optional`] : []),
    ...(fallback ? [`${name} = ${fallback}`] : []),
  ];
}

function operatorOffer(op) {
  const tensor = op.ones([1]);
  const factsOf = ({ name, parameters, returns, dtypes, view }) => [
    ...(typeof op[name] === 'function' ? ['function'] : []),
    ...(typeof tensor[name] === 'function' ? ['method'] : []),
    ...(typeof tensor[`${name}_`] === 'function' ? ['in place'] : []),
    ...(view ? ['view'] : []),
    `requires ${parameters.flatMap((p) => (p.optional ? [] : p.name)).join(' ')}`.trim(),
    ...parameters.flatMap(parameterFacts),
    ...returns.match(/[\w[\]]+/g).map((word) => `returns ${word}`),
    ...dtypes,
  ];
  return Object.fromEntries(op.operators.map((info) => [`operator ${info.name}`, factsOf(info)]));
}

/** The functions' types, the constants' values and the structures' layouts in oplane.h. */
function cOffer(checkout) {
  const header = readFileSync(join(checkout, 'include/oplane.h'), 'utf8').replace(
    /\/\*[^]*?\*\/|\/\/.*/g,
    '',
  );
  const code = header.replace(/^#.*/gm, '').replace(/\s+/g, ' ');
  const all = (text, pattern, word) => Array.from(text.matchAll(pattern)).flatMap(word);

  function constantsOf(list) {
    let value = -1;
    return all(
      list,
      /(\w+)(?: = (\d+))?/g,
      ([, name, given]) => `${name} = ${(value = Number(given ?? value + 1))}`,
    );
  }
  return {
    'C functions': all(
      code,
      /([\w* ]+ oplane\w+)\((.*?)\);/g,
      ([, head, parameters]) => `${head.trim()}(${parameters.replace(/ \w+(?=,|$)/g, '')})`,
    ),
    'C constants': [
      ...all(
        header,
        /^#define (OPLANE_\w+) (.+)/gm,
        ([, name, value]) => `${name} = ${value.trim()}`,
      ),
      ...all(code, /enum \{(.*?)\}/g, ([, list]) => constantsOf(list)),
    ],
    'C types': all(
      code,
      /typedef (?:struct \w+ \{.*?\} Oplane\w+|[^;{]+);/g,
      ([definition]) => definition,
    ),
  };
}

/** All but the demo and the files, which demo.js and files.js add. The build must not be quick. */
export async function offerOf(checkout) {
  const op = await load(checkout).oplane.createRuntime();
  const declared = declaredOffer(checkout);
  return {
    ...(await packageOffer(checkout)),
    ...declared,
    ...objectOffer(op, declared),
    ...operatorOffer(op),
    ...cOffer(checkout),
  };
}
