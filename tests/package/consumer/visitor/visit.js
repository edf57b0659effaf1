// For a browser that nothing drives: opens each `path` of the query, and reports its <output>.
const PATIENCE = 60_000;

async function outputOf(frame) {
  if (!(await fetch(frame.src)).ok) return '"there is no such page"';
  for (const start = Date.now(); Date.now() - start < PATIENCE;) {
    const output = frame.contentDocument?.querySelector('output');
    if (output) return output.textContent;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return '"the page showed nothing"';
}

for (const path of new URLSearchParams(location.search).getAll('path')) {
  const frame = Object.assign(document.createElement('iframe'), { src: path });
  document.body.append(frame);
  await fetch(`/report?${new URLSearchParams({ path, output: await outputOf(frame) })}`);
  frame.remove();
}
