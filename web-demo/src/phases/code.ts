// Prints a program as a module that gives the same result.
import { isPlannable, type Program, type Statement } from './program.ts';

const isUnseeded = ({ operator, expression }: Statement) =>
  operator.parameters.some(({ name }) => name === 'seed') && !/\bseed\d*\b/.test(expression.code);

export function printProgram({ inputs, statements }: Program, platform: string): string {
  const names = [...inputs.keys()].join(', ');
  const last = statements.at(-1)!;
  const earlier = statements
    .slice(0, -1)
    .map(({ name, expression }) => `const ${name} = ${expression.code};`);
  const direct = [...earlier, `const result = ${last.expression.code};`];
  const phases = [
    '// Phase 1',
    `const plan = op.plan((${names}) => {`,
    ...[...earlier, `return ${last.expression.code};`].map((line) => `  ${line}`),
    `}, [${names}]);`,
    'const workspace = op.workspace(plan.workspaceSize);',
    '',
    '// Phase 2',
    'const result = plan.run({ workspace });',
  ];
  return [
    "import { createRuntime } from 'oplane';",
    '',
    `const op = await createRuntime({ platform: '${platform}' });`,
    ...[...inputs].map(([name, { expression }]) => `const ${name} = ${expression.code};`),
    '',
    ...(isPlannable(last) ? phases : direct),
    ...(statements.some(isUnseeded) ? ['// Without a seed, each run gives other values.'] : []),
    'console.log(result);',
  ].join('\n');
}
