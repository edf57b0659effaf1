// For a browser that nothing drives: opens each `path` of the query, goes through the main flow of
// the view that it names, and reports what was seen.
const PATIENCE = 60_000;

async function until(isSo) {
  for (const start = Date.now(); !isSo();) {
    if (Date.now() - start > PATIENCE) throw new Error(`it never came true that ${isSo}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

const settled = (page) =>
  until(() => !page.querySelector('[aria-busy=true], :is(.waiting, #loading):not([hidden])'));
const texts = (page, selector) => Array.from(page.querySelectorAll(selector), (e) => e.textContent);

async function set(control, properties) {
  Object.assign(control, properties);
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
  await settled(control.ownerDocument);
}

async function explore(page) {
  const picture = () => page.querySelector('#scene canvas').toDataURL();
  const pictures = new Set();
  for (const button of page.querySelectorAll('[data-sample]')) {
    button.click();
    await settled(page);
    pictures.add(picture());
    const slider = page.querySelector('#sliders input[type=range]');
    await set(slider, { value: slider.value === slider.max ? slider.min : slider.max });
    pictures.add(picture());
  }

  const canvas = new OffscreenCanvas(30, 20);
  canvas.getContext('2d').fillRect(0, 0, 15, 20);
  const transfer = new DataTransfer();
  transfer.items.add(new File([await canvas.convertToBlob()], 'mine.png'));
  await set(page.querySelector('#file'), { files: transfer.files });
  const samples = page.querySelectorAll('[data-sample]').length;
  return { samples, pictures: pictures.size, name: page.querySelector('#scene-name').textContent };
}

async function phases(page) {
  await set(page.querySelector('[aria-label="input shape"]'), { value: '3, x' });
  const [refusal] = texts(page, '#outcome .problem');
  await set(page.querySelector('[aria-label="input shape"]'), { value: '3, 4' });
  page.querySelector('#add-call').click();
  await set(page.querySelector('[aria-label="Operator 2"]'), { value: 'log1p' });
  const [values] = texts(page, '#values');
  const timed = texts(page, '#timings .operators');
  return { refusal, cards: texts(page, '#steps .operators'), timed, values };
}

async function race(page) {
  page.querySelector('#start').click();
  await until(() => page.querySelector('#start').textContent === 'Start');
  return { contenders: texts(page, 'th[scope=row]'), status: texts(page, '#race-status')[0] };
}

async function outputOf(frame) {
  await new Promise((resolve) => (frame.onload = resolve));
  const page = frame.contentDocument;
  await settled(page);
  const [, view] = /#(\w+)/.exec(frame.src);
  const seen = await { explore, phases, race }[view](page);
  return { ...seen, problems: texts(page, '.problem').join('') };
}

for (const path of new URLSearchParams(location.search).getAll('path')) {
  const frame = Object.assign(document.createElement('iframe'), {
    src: path,
    width: 1200,
    height: 800,
  });
  document.body.append(frame);
  const output = JSON.stringify(await outputOf(frame).catch(String));
  await fetch(`/report?${new URLSearchParams({ path, output })}`);
  frame.remove();
}
