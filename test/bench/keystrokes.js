// Shared by the screen's benchmarks.
import { setTimeout as sleep } from 'node:timers/promises';
import { KEYS, Screen } from '../support/screen.js';
import { median, quantile } from './statistics.js';

const SIZE = { columns: 160, rows: 45 };
const TYPED = 'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJ';
const KEY_GAP_MS = 60;

export async function opened(box, args = []) {
  const screen = new Screen(box, args, SIZE);
  await screen.see('ready');
  await sleep(500);
  return screen;
}

/** From the start of the process until a typed character shows. */
export async function startUp(box, args, runs) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    const screen = new Screen(box, args, SIZE);
    await screen.see('commands');
    screen.write('Ж');
    times.push((await screen.see('Ж')) - started);
    await screen.close();
  }
  return median(times);
}

/** Types where the caret is, and gives the 95th percentile of the echo and the bytes that a key cost. */
export async function typing(screen) {
  // Text from an earlier measurement may still be on screen.
  const mark = [...'ЖЗИЛПФ'].find((letter) => !screen.text.includes(letter));
  screen.write(KEYS.paste(mark));
  await screen.see(mark);
  const before = screen.output.length;
  const p95 = await repeated(screen, TYPED.length, (index) => [TYPED[index], `${mark}${TYPED.slice(0, index + 1)}`]);
  return { p95, bytes: Buffer.byteLength(screen.output.slice(before)) / TYPED.length };
}

/** The 95th percentile of the time until a key changes the screen. */
export function scrolling(screen, key, times = 40) {
  return repeated(screen, times, () => {
    const before = screen.text;
    return [key, () => screen.text !== before];
  });
}

/** The time from some keys until something shows. */
export async function timeTo(screen, keys, wanted) {
  await screen.press(...keys);
  const sent = performance.now();
  return (await screen.see(wanted, 60_000)) - sent;
}

/** The 95th percentile of some keys. `next` gives each with what it should bring. */
export async function repeated(screen, times, next) {
  const waits = [];
  for (let index = 0; index < times; index++) {
    await sleep(KEY_GAP_MS);
    const [key, wanted] = next(index);
    const sent = performance.now();
    screen.write(key);
    waits.push((await screen.see(wanted)) - sent);
  }
  return quantile(waits, 0.95);
}
