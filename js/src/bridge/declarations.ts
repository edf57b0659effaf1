/** An operator, as scripts/generate-operators.mjs condenses it. */
export type Declaration = [
  name: string,
  /** Letters: a function, a method, an in-place method, and whether it takes `out`. */
  forms: string,
  /** Names between spaces. A '?' marks an optional positional one, and a '*' an option. */
  parameters: string,
  /** 'Tensor' if left out, 'Tensor[]', 'boolean', or fields, each `name` or `name if option`. */
  returns?: Returns,
  /** The parameter without which, or with which false, it returns one tensor instead. */
  condition?: string,
];

export type Returns = 'Tensor' | 'Tensor[]' | 'boolean' | string[];
