/**
 * Wires up a part of the page when it is first shown. `remember` puts its state in the address, and
 * the function that it returns is given the address's state whenever that leads here.
 */
export type View = (
  root: HTMLElement,
  remember: (parameters: Record<string, string>) => void,
) => (parameters: URLSearchParams) => void;
