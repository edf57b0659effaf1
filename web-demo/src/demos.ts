import type { DType, Runtime, Tensor } from 'oplane';

/** A call that the page plans and runs. */
export interface Demo {
  name: string;
  /** The call as the visitor would write it. */
  code: string;
  compute(op: Runtime, x: Tensor, mask: Tensor): Tensor;
}

/** What the two phases gave. */
export interface Outcome {
  steps: ReturnType<Runtime['plan']>['steps'];
  workspaceSize: number;
  result: string;
}

export const DEMOS: Demo[] = [
  { name: 'log1p', code: 'op.log1p(x)', compute: (op, x) => op.log1p(x) },
  {
    name: 'bitwiseOr',
    code: "op.bitwiseOr(x.to('int64'), 8)",
    compute: (op, x) => op.bitwiseOr(x.to('int64'), 8),
  },
  {
    name: 'complex',
    code: 'op.complex(x, x.flip([0]))',
    compute: (op, x) => op.complex(x, x.flip([0])),
  },
  {
    name: 'maskedSelect',
    code: 'op.maskedSelect(x, everyOther)',
    compute: (op, x, mask) => op.maskedSelect(x, mask),
  },
  {
    name: 'fill_',
    code: 'y = x.clone(); y.slice(0, 0, 2).fill_(7)',
    compute(_, x) {
      const y = x.clone();
      y.slice(0, 0, 2).fill_(7);
      return y;
    },
  },
  {
    name: 'A chain',
    code: "x.log1p().to('float16').maskedSelect(everyOther)",
    compute: (_, x, mask) => x.log1p().to('float16').maskedSelect(mask),
  },
];

/** Plans and runs a demo, and releases all that it made. Throws if the runtime refuses the call. */
export function runDemo(op: Runtime, demo: Demo, values: number[], dtype: DType): Outcome {
  return op.scope(() => {
    const everyOther = values.map((_, i) => i % 2 === 0);
    const inputs = [op.tensor(values, { dtype }), op.tensor(everyOther)];
    const plan = op.plan((x, mask) => demo.compute(op, x, mask), inputs);
    const result = plan.run({ workspace: op.workspace(plan.workspaceSize) });
    return { steps: plan.steps, workspaceSize: plan.workspaceSize, result: String(result) };
  });
}
