import type { Platform } from 'oplane';
import { find, h, noticesIn, optionsOf } from '../shared/dom.ts';
import { formatError } from '../shared/format.ts';
import { Cancelled, Remote } from '../shared/remote.ts';
import type { View } from '../shared/view.ts';
import { callFields, dtypesIn } from './form.ts';
import { drawOutcome } from './outcome.ts';
import type { Catalogue, Setup } from './setup.ts';
import { EXAMPLES, MOST_CALLS, PLATFORMS, readSetup, writeSetup } from './setup.ts';
import type { PhasesApi } from './worker.ts';

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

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

export const startPhases: View = (root, remember) => {
  const remote = new Remote<PhasesApi>(spawn);
  const output = find(root, '#outcome');
  const platform = find<HTMLSelectElement>(root, '#platform');
  const callList = find(root, '#calls');
  const add = find<HTMLButtonElement>(root, '#add-call');
  const notices = noticesIn(root, () => {
    remote.stop();
    finish('Cancelled. Change anything to run again.');
    drawOutcome(output, { catalogue: new Map() }, []);
  });
  let catalogue: Catalogue;
  let setup: Setup;

  function finish(problem = ''): void {
    notices.fail(problem);
    output.ariaBusy = 'false';
  }

  async function run(): Promise<void> {
    remember(writeSetup(setup));
    // What is still running is out of date, and may take very long.
    if (remote.busy) remote.stop();
    output.ariaBusy = 'true';
    notices.wait('Running…');
    try {
      const outcome = await remote.call('run', setup);
      drawOutcome(output, outcome, dtypesIn(catalogue));
      finish(outcome.problem);
    } catch (error) {
      if (!(error instanceof Cancelled)) finish(formatError(error));
    }
  }

  /** Shows a new chain of calls, with the keyboard on the call at `focus`. */
  function rebuild(focus?: number): void {
    const { calls } = setup;
    const fields = calls.map((call, i) => {
      const splice = (...added: Setup['calls']) => {
        calls.splice(i, 1, ...added);
        rebuild(Math.min(i, calls.length - 1));
      };
      return callFields(call, i, catalogue, {
        edit(parameter, text) {
          call.args[parameter] = text;
          run();
        },
        replace: (name) => splice({ name, args: {} }),
        remove: calls.length > 1 ? () => splice() : undefined,
      });
    });
    callList.replaceChildren(...fields);
    if (focus !== undefined) find(fields[focus], 'select').focus();
    platform.replaceChildren(...optionsOf(PLATFORMS, setup.platform));
    add.disabled = calls.length >= MOST_CALLS;
    run();
  }

  const ready = remote.call('catalogue').then((operators) => {
    catalogue = operators;
    platform.onchange = () => {
      setup.platform = platform.value as Platform;
      run();
    };
    add.onclick = () => rebuild(setup.calls.push({ name: 'sqrt', args: {} }) - 1);
  });

  async function show(parameters: URLSearchParams): Promise<void> {
    output.ariaBusy = 'true';
    try {
      await ready;
      setup = readSetup(parameters, catalogue);
      rebuild();
    } catch (error) {
      finish(formatError(error));
    }
  }

  find(root, 'form').onsubmit = (event) => event.preventDefault();
  find(root, '#copy').onclick = () => copy(find(root, '#code'), find(root, '#copy'));
  find(root, '#examples').append(
    ...Object.entries(EXAMPLES).map(([title, query]) =>
      h('button', { onclick: () => show(new URLSearchParams(query)) }, title),
    ),
  );
  return show;
};
