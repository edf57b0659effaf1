// The text of docs/operators.md.
import { parseReturns, takesOut } from './operator-types.mjs';

const FAMILIES = { integers: /int/, floats: /float/, complex: /complex/ };

const INTRODUCTION = `# Operators

\`npm run docs\` writes this page from the operators' declarations. \`op.operators\` gives the same
facts at run time, for the runtime's platform.

| Column | Meaning |
| --- | --- |
| Call | \`op.name\` is a function, and \`x.name\` a method. Braces hold the options; \`?\` and \`=\` mark what may be left out |
| Also | \`x.name\` is the method, whose tensor is \`input\`. \`x.name_\` writes that tensor in place |
| Dtypes | Those of the input, after promotion |
| AI Core | The dtypes whose steps run on SIMD128 kernels on the \`simd128\` platform. For the rest, at least one step runs on the AI CPU. The exceptions are below |
| ULP | The bound on the error, in units in the last place, where one is stated. [Accuracy](accuracy.md) says what it is relative to, and gives those that grow with the input |

A test holds the AI Core column against real plans. A dtype that it lists still uses the AI CPU for
a scan of neighbouring elements, for resizing one channel, for a lone signal whose length does not
fill a vector, for the longest sums of a complex128 \`matmul\`, for a cast that has no vector kernel,
and for \`div\` with a \`roundingMode\` where \`floorDivide\` does.
\`plan.steps\` gives each step's engine and the reason. A cast that is fused
with an operator has no say in the engine that their step reports.
`;

function dtypeList(dtypes, every) {
  if (dtypes.length === every.length) return 'all';
  const family = (dtype) =>
    Object.keys(FAMILIES).find((name) => {
      const members = every.filter((other) => FAMILIES[name].test(other));
      return members.includes(dtype) && members.every((member) => dtypes.includes(member));
    });
  return [...new Set(dtypes.map((dtype) => family(dtype) ?? dtype))].join(', ') || 'none';
}

function callOf(operator) {
  const { name, method, returns } = operator;
  const inPlaceOnly = !operator.function && !method;
  const written = ({ name, fallback, optional }) =>
    fallback ? `${name} = ${fallback}` : name + (optional ? '?' : '');
  const own = operator.parameters.filter((p) => operator.function || p.name !== 'input');
  const list = own.filter((p) => p.positional).map(written);
  // The wrapper fills `tensors` from the subscripts.
  const options = own.filter((p) => !p.positional && p.name !== 'tensors').map(written);
  if (takesOut(operator) && !inPlaceOnly) options.push('out?');
  if (options.length > 0) list.push(`{${options.join(', ')}}`);
  const result = parseReturns(operator).kind === 'Tensor' ? '' : ` → ${returns}`;
  const callee = `${operator.function ? 'op' : 'x'}.${name}${inPlaceOnly ? '_' : ''}`;
  return `\`${callee}(${list.join(', ')})${result}\``;
}

function otherForms({ name, function: isFunction, method, inPlace }) {
  const forms = [isFunction && 'op', method && `\`x.${name}\``, inPlace && `\`x.${name}_\``];
  return forms.filter(Boolean).slice(1).join(', ');
}

function table(columns, operators) {
  const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const headings = Object.keys(columns);
  const rows = operators.map((operator) => row(headings.map((name) => columns[name](operator))));
  // Left unaligned, so that adding an operator changes one line.
  return ['<!-- prettier-ignore -->', row(headings), row(headings.map(() => '---')), ...rows].join(
    '\n',
  );
}

export function operatorReference(operators) {
  const every = [...new Set(operators.flatMap(({ dtypes }) => dtypes))];
  const sorted = operators.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const brief = { Call: callOf, Also: otherForms, Summary: ({ summary }) => summary };
  const full = {
    ...brief,
    Dtypes: ({ dtypes }) => dtypeList(dtypes, every),
    'AI Core': ({ dtypes, engines }) =>
      dtypeList(
        dtypes.filter((d) => engines[d] === 'aicore'),
        every,
      ),
    ULP: ({ maxUlp, errorGrows }) => (errorGrows ? '[Grows](accuracy.md)' : String(maxUlp || '')),
  };
  return `${INTRODUCTION}
## Computing

${table(
  full,
  sorted.filter(({ view }) => !view),
)}

## Views

These may return a tensor that shares its input's storage.

${table(
  brief,
  sorted.filter(({ view }) => view),
)}
`;
}
