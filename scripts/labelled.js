import fs from 'node:fs';

/** The requests in a file, each as its label and its text. */
export function readLabelled(file) {
  const lines = fs.readFileSync(file, 'utf8').split(/\r?\n/);
  return lines.filter((line) => line.includes('\t')).map((line) => line.split('\t'));
}
