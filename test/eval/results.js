// Stored results: OUT/label/model/agent/half/project.task.json, each with its transcript beside it.
import fs from 'node:fs';
import path from 'node:path';

function stemOf(out, { label, model, agent, half, task }) {
  const names = [label, model, agent, half, task.replace('/', '.')];
  return path.join(out, ...names.map(encodeURIComponent));
}

export function readResult(out, key) {
  const file = `${stemOf(out, key)}.json`;
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}

/** The result comes last and whole, so an attempt that was cut off is made again. */
export function writeResult(out, result, transcript) {
  const stem = stemOf(out, result);
  fs.mkdirSync(path.dirname(stem), { recursive: true });
  fs.writeFileSync(`${stem}.txt`, transcript);
  fs.writeFileSync(`${stem}.draft`, `${JSON.stringify(result, null, 2)}\n`);
  fs.renameSync(`${stem}.draft`, `${stem}.json`);
}

export function readResults(out) {
  const names = fs.existsSync(out) ? fs.readdirSync(out, { recursive: true }) : [];
  const files = names.filter((name) => name.endsWith('.json')).sort();
  return files.map((name) => JSON.parse(fs.readFileSync(path.join(out, name), 'utf8')));
}
