import type { Engine } from 'oplane';

export const ENGINE_NAMES: Record<Engine, string> = { aicore: 'AI Core', aicpu: 'AI CPU' };

export const formatCount = (count: number) => count.toLocaleString('en');

export const plural = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const formatShape = (shape: readonly number[]) => `[${shape.join(', ')}]`;

/** To three significant digits. */
export function formatNumber(value: number): string {
  const rounded = Number(value.toPrecision(3));
  const isExtreme = value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-3);
  return isExtreme ? rounded.toExponential() : String(rounded);
}

export function formatTime(milliseconds: number): string {
  if (milliseconds < 1) return `${formatNumber(milliseconds * 1e3)} µs`;
  if (milliseconds < 1e3) return `${formatNumber(milliseconds)} ms`;
  return `${formatNumber(milliseconds / 1e3)} s`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${formatNumber(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** An error's message, after its code if it is an OplaneError. */
export function formatError(error: unknown): string {
  const { code, message } = error as { code?: unknown; message: string };
  return typeof code === 'string' ? `${code}: ${message}` : message;
}

/** What a visitor typed, for a message. */
export const quote = (text: string) => `“${text.length > 60 ? `${text.slice(0, 59)}…` : text}”`;
