/** Puts a view's state in the address. With `push`, Back returns to the state before. */
export type Remember = (parameters: Record<string, string>, options?: { push?: boolean }) => void;

/**
 * Shows the state that the address holds. It is called whenever the address leads to the view.
 * `hidden` aborts once, when the visitor next leaves for another view: its work must stop then.
 */
export type Show = (parameters: URLSearchParams, hidden: AbortSignal) => void;

/** Wires up a part of the page when it is first shown. */
export type View = (root: HTMLElement, remember: Remember) => Show;
