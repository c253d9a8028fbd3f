// A project's files as a value: a map from each path to its bytes.
import fs from 'node:fs';
import path from 'node:path';

/** Links are left out, as they could lead anywhere. */
export function readFiles(folder, names = fs.readdirSync(folder, { recursive: true })) {
  const root = fs.realpathSync(folder);
  const isPlain = (file) => fs.existsSync(file) && fs.realpathSync(file) === file && fs.statSync(file).isFile();
  const plain = names.filter((name) => isPlain(path.join(root, name)));
  return new Map(plain.map((name) => [name, fs.readFileSync(path.join(root, name))]));
}

export function writeFiles(folder, files) {
  for (const [name, content] of files) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { mode: content.toString('utf8', 0, 2) === '#!' ? 0o755 : 0o644 });
  }
}

export function withTexts(files, texts = {}) {
  return new Map([...files, ...Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)])]);
}

export function select(files, keeps) {
  return new Map([...files].filter(([name]) => keeps(name)));
}

export function isWithin(name, paths = []) {
  return paths.some((one) => name === one || name.startsWith(path.join(one, '/')));
}

/** Each edit is [file, from, to]. `from` is a text that occurs once, a RegExp, or '' to append. */
export function withEdits(files, edits = []) {
  const edited = new Map(files);
  for (const [name, from, to] of edits) {
    if (from !== '' && !edited.has(name)) throw new Error(`There is no ${name} to edit.`);
    edited.set(name, Buffer.from(replace(name, edited.get(name)?.toString() ?? '', from, to)));
  }
  return edited;
}

function replace(name, text, from, to) {
  if (from === '') return text + to;
  if (from instanceof RegExp) {
    if (text.search(from) < 0) throw new Error(`Nothing in ${name} matches ${from}.`);
    return text.replace(from, to);
  }
  const parts = text.split(from);
  if (parts.length !== 2) throw new Error(`${name} holds ${JSON.stringify(from)} ${parts.length - 1} times, not once.`);
  return parts.join(to);
}

export function changedNames(before, after) {
  const names = new Set([...before.keys(), ...after.keys()]);
  return [...names].filter((name) => !(before.has(name) && after.get(name)?.equals(before.get(name))));
}
