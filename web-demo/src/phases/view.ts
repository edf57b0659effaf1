import { find, h, noticesIn } from '../shared/dom.ts';
import { quote } from '../shared/format.ts';
import { Cancelled } from '../shared/remote.ts';
import type { View } from '../shared/view.ts';
import { EXAMPLES, readSetup, writeSetup } from './address.ts';
import { drawForm, markProblem } from './form.ts';
import { drawOutcome, drawTimings } from './outcome.ts';
import { explain, type Problem } from './problem.ts';
import { Runner } from './runner.ts';
import { type Catalogue, dtypesIn, type Setup } from './setup.ts';

async function copy(code: HTMLElement, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(code.textContent!);
    button.textContent = 'Copied';
  } catch {
    // Only secure pages have a clipboard, and the visitor may deny it.
    getSelection()!.selectAllChildren(code);
    button.textContent = 'Selected: copy it by hand';
  }
}

const noteOnUnused = (pairs: string[]) =>
  `The address has ${pairs.map(quote).join(' and ')}, for which these calls have no field. That was left out: use the fields below.`;

export const startPhases: View = (root, remember) => {
  const runner = new Runner();
  const form = find(root, 'form');
  const output = find(root, '#outcome');
  const unusedNote = find(root, '#unused');
  const notices = noticesIn(root, () => {
    runner.stop();
    abandon({ message: 'Cancelled. Change anything to run again.' });
  });
  let catalogue: Catalogue | undefined;
  let setup: Setup;
  /** The last setup that was not an example. */
  let own: Setup | undefined;

  const addressOf = (other: Setup) => String(new URLSearchParams(writeSetup(other, catalogue!)));
  const exampleOf = (query: string) => readSetup(new URLSearchParams(query), catalogue!).setup;
  const ownButton = h('button.own', { disabled: true, onclick: () => choose(own!) }, 'Yours');
  const examples = Object.entries(EXAMPLES).map(([title, query]) => {
    const onclick = () => catalogue && choose(exampleOf(query));
    return { query, button: h('button', { onclick }, title) };
  });

  function finish(problem?: Problem): void {
    notices.fail(problem?.message ?? '');
    markProblem(form, problem);
    output.ariaBusy = 'false';
  }

  /** Ends with nothing on show, since what is there may be another setup's. */
  function abandon(problem?: Problem): void {
    drawOutcome(output, { calls: [] }, []);
    finish(problem);
  }

  function markExample(): void {
    const shown = examples.find(({ query }) => addressOf(exampleOf(query)) === addressOf(setup));
    if (!shown) own = setup;
    for (const example of examples) example.button.ariaPressed = String(example === shown);
    ownButton.ariaPressed = String(!shown);
    ownButton.disabled = !own;
  }

  async function run(): Promise<void> {
    remember(writeSetup(setup, catalogue!));
    markExample();
    unusedNote.textContent = '';
    output.ariaBusy = 'true';
    notices.wait('Running…');
    try {
      const outcome = await runner.run(setup);
      drawOutcome(output, outcome, dtypesIn(catalogue!));
      if (outcome.problem) return finish(outcome.problem);
      output.ariaBusy = 'false';
      notices.wait('Timing…');
      markProblem(form);
      drawTimings(output, outcome, await runner.time());
      finish();
    } catch (error) {
      if (!(error instanceof Cancelled)) abandon(explain(error));
    }
  }

  function open(next: Setup): void {
    setup = next;
    drawForm(form, setup, catalogue!, run);
    run();
  }

  function choose(next: Setup): void {
    remember(writeSetup(next, catalogue!), { push: true });
    open(next);
  }

  function pause(): void {
    runner.stop();
    abandon();
  }

  form.onsubmit = (event) => event.preventDefault();
  find(root, '#copy').onclick = () => copy(find(root, '#code'), find(root, '#copy'));
  find(root, '#examples').append(...examples.map(({ button }) => button), ownButton);

  return async (address, hidden) => {
    hidden.onabort = pause;
    output.ariaBusy = 'true';
    try {
      catalogue ??= await runner.catalogue();
    } catch (error) {
      if (!(error instanceof Cancelled)) abandon(explain(error));
      return;
    }
    const { setup: asked, unused } = readSetup(address, catalogue);
    form.hidden = false;
    open(asked);
    if (unused.length > 0) unusedNote.textContent = noteOnUnused(unused);
  };
};
