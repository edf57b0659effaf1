// Files dropped anywhere on the page. One may come before the view has started, and then waits.
let waiting: File | undefined;
let receive = (file: File): unknown => (waiting = file);

export function onDrop(handle: (file: File) => void): void {
  receive = handle;
  if (waiting) handle(waiting);
}

addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dropping');
});
addEventListener('dragleave', () => document.body.classList.remove('dropping'));
addEventListener('drop', (event) => {
  document.body.classList.remove('dropping');
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  receive(file);
});
