const PERSIAN = 'ضصثقفغعهخحشسیبلاتنمظطزرذدپيك';
const LATIN = 'qwertyuiopasdfghjklzxcvbnmd;';

/** The letter on a key's place in the Latin layout, so that single-letter commands work while typing Persian. */
export function physicalKey(name: string): string {
  if (name === ' ') return 'space';
  const index = name.length === 1 ? PERSIAN.indexOf(name) : -1;
  return LATIN[index] ?? (name.length === 1 ? name.toLowerCase() : name);
}

const LABELS: Record<string, string> = { escape: 'Esc', pageup: 'PgUp', pagedown: 'PgDn' };

/** `ctrl+g` as "Ctrl+G". */
export function keyLabel(name: string): string {
  if (name.length === 1) return name;
  // Terminals send the same byte for both, and the first is the one that editors use.
  if (name === 'ctrl+space') return 'Ctrl+`';
  const parts = name.split('+').map((part) => LABELS[part] ?? part.charAt(0).toUpperCase() + part.slice(1));
  return parts.join('+');
}
