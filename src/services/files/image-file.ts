import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import type { Image } from '../models/types.ts';
import { byteSize } from '../text/wording.ts';

const TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
};
const MAX_BYTES = 10_000_000;

export function isImage(file: string): boolean {
  return path.extname(file).toLowerCase() in TYPES;
}

export function readImage(file: string): Image {
  if (!isImage(file)) throw new Failure('It links to something that is no image.');
  if (fs.statSync(file).size > MAX_BYTES) throw new Failure(`The limit for an image is ${byteSize(MAX_BYTES)}.`);
  return { type: `image/${TYPES[path.extname(file).toLowerCase()]}`, base64: fs.readFileSync(file, 'base64') };
}
