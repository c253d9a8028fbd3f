import path from 'node:path';

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?$/i;

/**
 * Whether a path names something other than a file on the project's own drive or share: a device, a stream, or another
 * machine. Merely looking at the last would send it the user's credentials, so this is decided from the text alone.
 */
export function isForeignOnWindows(root: string, given: string): boolean {
  const written = path.win32.resolve(root, given);
  const start = path.win32.parse(written).root;
  const isOtherShare = start.startsWith('\\\\') && start.toLowerCase() !== path.win32.parse(root).root.toLowerCase();
  const parts = written.slice(start.length).split('\\');
  return isOtherShare || parts.some((part) => part.includes(':') || DEVICE.test(part));
}
