// What a visitor does in the demo's first view, and what they then see.
import { settled } from './site.js';

/** As `picture` gives them. */
export const COLOURS = {
  darkest: '10,10,30,255',
  lightest: '254,244,186,255',
  nan: '0,229,255,255',
  fill: '255,61,122,255',
};

export const PHONE = { width: 360, height: 640 };

export function explorer(page) {
  const after = async (action) => {
    await action;
    await settled(page);
  };
  const texts = (selector) => page.locator(selector).allTextContents();
  const button = (name) => page.getByRole('button', { name, exact: true });

  return {
    page,
    button,
    upload: (name, bytes) =>
      after(page.setInputFiles('#file', { name, mimeType: '', buffer: Buffer.from(bytes) })),
    uploadPath: (path) => after(page.setInputFiles('#file', path)),
    press: (name) => after(button(name).click()),
    slide: (name, value) => after(page.fill(`input[name=${name}]`, String(value))),
    choose: (name, label) => after(page.selectOption(`select[name=${name}]`, { label })),
    pick: (name) => after(page.selectOption('#tensor-picker select', name)),

    /** Resolves once the picture is drawn for the new size. */
    async resize(size) {
      await page.setViewportSize(size);
      const nextFrame = () => page.evaluate(() => new Promise(requestAnimationFrame));
      await after(nextFrame().then(nextFrame));
    },

    name: () => page.textContent('#scene-name'),
    part: () => page.textContent('#scene-part'),
    facts: () => page.textContent('#scene-facts'),
    verdict: () => page.textContent('#verdict'),
    setting: (name) => page.inputValue(`#sliders [name=${name}]`),
    readout: (term) => page.textContent(`#readouts dt:text-is("${term}") + dd`),
    histogram: () => page.$$eval('#histogram i', (bars) => bars.map(({ title }) => +title)),
    /** The label and then the ticks. */
    axis: async (selector) => [
      ...(await texts(`${selector} .label`)),
      ...(await texts(`${selector} .ticks i`)),
    ],

    /** Rows of 'r,g,b,a', for the whole canvas or for the column `x` or the row `y`. */
    picture: (line = {}) =>
      page
        .$eval(
          '#scene canvas',
          (canvas, { x, y }) => {
            const width = x === undefined ? canvas.width : 1;
            const height = y === undefined ? canvas.height : 1;
            const { data } = canvas.getContext('2d').getImageData(x ?? 0, y ?? 0, width, height);
            const pixel = (i) => data.subarray(4 * i, 4 * i + 4).join();
            const rows = Array.from({ length: height }, (_, row) =>
              Array.from({ length: width }, (_, i) => pixel(row * width + i)),
            );
            // One string crosses to Node far sooner than many.
            return JSON.stringify(rows);
          },
          line,
        )
        .then(JSON.parse),

    /** Whether each pixel of the canvas gets at least one of the screen. */
    showsEveryPixel: () =>
      page.$eval('#scene canvas', (canvas) => {
        const { width, height } = canvas.getBoundingClientRect();
        return canvas.width <= Math.round(width) && canvas.height <= Math.round(height);
      }),

    encodeImage: (rgba, width, type = 'image/png') =>
      page.evaluate(
        async ([bytes, columns, options]) => {
          const image = new ImageData(Uint8ClampedArray.from(bytes), columns);
          const canvas = new OffscreenCanvas(image.width, image.height);
          canvas.getContext('2d').putImageData(image, 0, 0);
          return [...new Uint8Array(await (await canvas.convertToBlob(options)).arrayBuffer())];
        },
        [rgba, width, { type }],
      ),
  };
}

/** How many separate runs of `items` pass `test`. */
export const countRuns = (items, test) =>
  items.filter((item, i) => test(item) && (i === 0 || !test(items[i - 1]))).length;
