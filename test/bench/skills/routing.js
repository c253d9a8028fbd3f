// How well and how fast skills are picked.
import fs from 'node:fs';
import { importSource } from '../../../scripts/import-source.js';
import { readLabelled } from '../../../scripts/labelled.js';
import { startRealOllama } from '../../support/real-ollama.js';
import { Sandbox } from '../../support/sandbox.js';
import { scoreRouting } from './score.js';

const fileOf = (name) => new URL(`${name}.txt`, import.meta.url);

export async function measureRouting(report, _, options) {
  const box = new Sandbox({});
  const ollama = options.embed ? await startRealOllama() : undefined;
  process.env.OLLAMA_EMBEDDING_MODEL = (await ollama?.embeddingModel()) ?? 'none';
  Object.assign(process.env, { OAW_DATA_DIR: box.data, HOME: box.root, OLLAMA_HOST: ollama?.url ?? '' });
  const oaw = await importSource('app/project.ts', 'agent/skills/routing.ts');
  const project = oaw.openProject(box.project);
  const index = oaw.createIndex(project, {});
  if (ollama) fs.mkdirSync(`${index.place.folder}/vectors`, { recursive: true });
  const skills = oaw.createSkills(project, index);
  const sets = { 'built-in skills': options.questions, "a user's skills": `own-${options.questions}` };
  for (const [name, file] of Object.entries(sets)) {
    for (const [, skill, description] of fs.readFileSync(fileOf(file), 'utf8').matchAll(/^= (\S+): (.*)/gm))
      box.write(`.agents/skills/${skill}/SKILL.md`, `---\ndescription: ${JSON.stringify(description)}\n---\nGo.`);
    await skills.prepare();
    const set = skills.library.load().skills;
    const requests = readLabelled(fileOf(file));
    const picks = [];
    const started = performance.now();
    for (const [label, text] of requests) {
      const scores = await skills.route(text, set);
      picks.push(scores.filter(oaw.isPicked).map((score) => score.name));
      if (options.misses && (picks.at(-1).join() || 'none') !== label)
        console.log(`${label}: ${text}\n    ${oaw.traceLines(scores).slice(0, 2).join('\n    ')}`);
    }
    const { precision, recall } = scoreRouting(requests, picks);
    report(`Routing, ${name}: precision`, precision * 100, '%');
    report(`Routing, ${name}: recall`, recall * 100, '%');
    report(`Routing, ${name}: a request, mean`, (performance.now() - started) / requests.length, 'ms');
  }
  index.close();
  await ollama?.stop();
  box.remove();
}
