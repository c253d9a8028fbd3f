// Folders that are made once and kept.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE } from '../support/real-ollama.js';

export const EVAL_CACHE = path.join(CACHE, 'eval');

/** `fill` makes the folder's content. It appears whole, so a run may be cut off, or have another beside it. */
export function cached(kind, key, fill) {
  const text = JSON.stringify(key, (_, value) => (value instanceof RegExp ? String(value) : value));
  const folder = path.join(EVAL_CACHE, kind, hash('sha256', text).slice(0, 16));
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    fill(draft);
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
