import { createRuntime, type DType, type Platform, type Runtime } from 'oplane';
import { renderCard } from './card.ts';
import { DEMOS, runDemo } from './demos.ts';

const DTYPES: DType[] = [
  'float32',
  'float64',
  'float16',
  'bfloat16',
  'int32',
  'uint8',
  'complex64',
];
const PLATFORMS: Platform[] = ['simd128', 'scalar', 'ascend910', 'ascend910b', 'ascend950'];

const form = document.querySelector('form')!;
const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
const cards = document.querySelector('main')!;
const problem = document.querySelector('#problem')!;

const runtimes = new Map<Platform, Promise<Runtime>>();

function runtimeFor(platform: Platform): Promise<Runtime> {
  if (!runtimes.has(platform)) runtimes.set(platform, createRuntime({ platform }));
  return runtimes.get(platform)!;
}

function parseValues(text: string): number[] {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const bad = words.find((word) => word !== 'NaN' && Number.isNaN(Number(word)));
  if (bad !== undefined) throw new Error(`"${bad}" is not a number.`);
  if (words.length === 0) throw new Error('Type some numbers, separated by commas or spaces.');
  return words.map(Number);
}

async function render(): Promise<void> {
  try {
    const platform = field('platform').value as Platform;
    const op = await runtimeFor(platform);
    // The visitor may have chosen another while this one loaded.
    if (field('platform').value !== platform) return;
    const values = parseValues(field('values').value);
    const dtype = field('dtype').value as DType;
    cards.replaceChildren(
      ...DEMOS.map((demo) => renderCard(demo, () => runDemo(op, demo, values, dtype))),
    );
    cards.dataset.platform = platform;
    problem.textContent = '';
  } catch (error) {
    cards.replaceChildren();
    problem.textContent = (error as Error).message;
  }
}

field('dtype').append(...DTYPES.map((name) => new Option(name)));
field('platform').append(...PLATFORMS.map((name) => new Option(name)));
form.addEventListener('input', render);
form.addEventListener('submit', (event) => event.preventDefault());
void render();
