/** "1 line", "2,000 lines". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** "32,768". `toLocaleString` would load the locale data, which slows start-up. */
export function grouped(amount: number): string {
  return String(Math.round(amount)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function byteSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}

/** Shortens text to `length` characters, the last of them an ellipsis. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function oneLine(text: string, length: number): string {
  const start = text.trimStart().slice(0, length * 4);
  return clip(start.replace(/\s+/g, ' ').trimEnd(), length);
}

/** The lines of a text, without their endings. A final line ending does not start another line. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** "2027-01-31 14:05", in the local time zone. */
export function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Shortens a path from its start, as its end tells most. */
export function clipStart(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(text.length - Math.max(1, length) + 1)}`;
}
