// A corpus is a folder of projects, each with a file of answers beside it: NAME/ and NAME.jsonl, or NAME.json.
import fs from 'node:fs';
import path from 'node:path';
import { Sandbox } from '../support/sandbox.js';

/** Yields each project with the path of its answers, and a way to run oaw in it. */
export function* projectsIn(corpus, extension, env = {}) {
  if (!corpus) throw new Error('Name a folder of projects with --corpus.');
  for (const name of fs.readdirSync(corpus).sort()) {
    const answers = path.resolve(corpus, name + extension);
    if (!fs.existsSync(answers) || !fs.statSync(path.join(corpus, name)).isDirectory()) continue;
    const box = new Sandbox({}, { OLLAMA_EMBEDDING_MODEL: 'none', ...env });
    const oaw = async (...args) => (await box.run(['-C', path.resolve(corpus, name), ...args])).stdout;
    yield { name, answers, oaw };
    box.remove();
  }
}

export function jsonLines(text) {
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}
