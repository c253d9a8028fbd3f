// How well and how fast memory recalls.
import fs from 'node:fs';
import Database from 'better-sqlite3';
import { importSource } from '../../../scripts/import-source.js';
import { startRealOllama } from '../../support/real-ollama.js';
import { Sandbox } from '../../support/sandbox.js';

const KINDS = ['paraphrase', 'superseded', 'two-hop'];
const FACTS = 100_000;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function readQuestions(name) {
  const text = fs.readFileSync(new URL(`${name}.txt`, import.meta.url), 'utf8');
  const sections = [...text.matchAll(/^\[(.+)\]\n([^[]*)/gm)].map(([, title, body]) => [
    title,
    body.trim().split('\n'),
  ]);
  const { facts, stale, unrelated, ...asked } = Object.fromEntries(sections);
  const texts = new Map(facts.map((line) => /^(\w+): (.*)/.exec(line).slice(1)));
  const named = (labels) => labels.split(' ').map((label) => texts.get(label));
  const questions = KINDS.flatMap((kind) =>
    asked[kind].map((line) => ({ kind, text: line.split(' -> ')[0], wanted: named(line.split(' -> ')[1]) })),
  );
  return { facts: [...texts.values()], stale: named(stale[0]), questions, unrelated };
}

async function openMemory(box) {
  const oaw = await importSource(
    'app/project.ts',
    'agent/memory/recalled.ts',
    'services/memory/project-memory.ts',
    'agent/context/share.ts',
  );
  process.env.OAW_DATA_DIR = box.data;
  const project = oaw.openProject(box.project);
  const handle = new oaw.ProjectMemory(project, oaw.createIndex(project, {}));
  const unasked = (text) => oaw.factsFor(text, handle, { entries: [] }, new oaw.Share(1000, (line) => line.length / 4));
  return { memory: await handle.open(), unasked };
}

/** SQLite's BM25, with stemming, over every fact that was ever told. */
function bm25(facts) {
  const database = new Database(':memory:');
  database.exec("CREATE VIRTUAL TABLE facts USING fts5 (text, tokenize = 'porter unicode61')");
  for (const fact of facts) database.prepare('INSERT INTO facts VALUES (?)').run(fact);
  const query = database.prepare('SELECT text FROM facts WHERE facts MATCH ? ORDER BY rank LIMIT 5').pluck();
  return (text) => query.all((text.match(/[\p{L}\d]+/gu) ?? []).map((word) => `"${word}"`).join(' OR '));
}

export async function measureRecall(report, _, options) {
  const { facts, stale, questions, unrelated } = readQuestions(options.questions);
  const box = new Sandbox({});
  const ollama = options.embed ? await startRealOllama() : undefined;
  process.env.OLLAMA_EMBEDDING_MODEL = (await ollama?.embeddingModel()) ?? 'none';
  if (ollama) process.env.OLLAMA_HOST = ollama.url;
  const { memory, unasked } = await openMemory(box);
  for (const text of facts) memory.facts.add({ text, source: 'user' });
  await memory.vectors.catchUp();
  const held = memory.shelf.current('fact').map(({ text }) => text);
  report(
    `Outdated facts that were replaced, of ${stale.length}`,
    stale.filter((text) => !held.includes(text)).length,
    '',
  );
  report(
    'True facts that were replaced',
    facts.filter((text) => !held.includes(text) && !stale.includes(text)).length,
    '',
  );

  const asked = async (text) => (await memory.recall(text)).own.slice(0, 5).map(({ row }) => row.text);
  for (const [name, find] of Object.entries({ BM25: bm25(facts), 'a search': asked, 'with a message': unasked })) {
    const results = [];
    for (const question of questions) results.push({ ...question, found: await find(question.text) });
    const recallOf = (some) =>
      100 * mean(some.map(({ wanted, found }) => mean(wanted.map((one) => Number(found.includes(one))))));
    report(`Recall@5 of ${results.length} questions, ${name}`, recallOf(results), '%');
    for (const kind of KINDS) report(`  ${kind}`, recallOf(results.filter((one) => one.kind === kind)), '%');
    report(
      '  answers with an outdated fact',
      results.filter(({ found }) => found.some((one) => stale.includes(one))).length,
      '',
    );
    report('  facts in an answer', mean(results.map(({ found }) => found.length)), '');
    let drawn = 0;
    for (const text of unrelated) drawn += Number((await find(text)).length > 0);
    report(`  unrelated requests that drew a fact, of ${unrelated.length}`, drawn, '');
  }
  await ollama?.stop();
  box.remove();
}

/** The questions' facts, among others that are made of the same words and of many rare names. */
export async function measureRecallSpeed(report, runs, options) {
  const { facts, questions, unrelated } = readQuestions(options.questions);
  const box = new Sandbox({});
  process.env.OLLAMA_EMBEDDING_MODEL = 'none';
  const { memory } = await openMemory(box);
  const words = facts.flatMap((fact) => fact.toLowerCase().split(' '));
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const filler = () =>
    `Unit${random(30_000)} ${Array.from({ length: 8 }, () => words[random(words.length)]).join(' ')}`;
  const texts = [...facts, ...Array.from({ length: FACTS - facts.length }, filler)];
  for (let next = 0; next < FACTS; next += 500) {
    memory.shelf.sql.write(() => {
      for (const text of texts.slice(next, next + 500)) memory.facts.add({ text, source: 'user' });
    });
  }

  const timed = async (work) => {
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  const at = (times, share) => times.sort((a, b) => a - b)[Math.floor((times.length - 1) * share)];
  const times = [];
  for (const text of [...questions.map((one) => one.text), ...unrelated])
    times.push(await timed(() => memory.recall(text)));
  for (const [name, share] of Object.entries({ median: 0.5, p95: 0.95, slowest: 1 }))
    report(`Recall among 100,000 facts, ${name}`, at(times, share), 'ms');
  const env = { OLLAMA_EMBEDDING_MODEL: 'none' };
  for (const command of ['search', 'add']) {
    const each = [];
    for (const { text } of questions.slice(0, runs))
      each.push(await timed(() => box.run(['memory', command, text], { env })));
    report(`oaw memory ${command} there`, at(each, 0.5), 'ms');
  }
  report('oaw memory forget there', await timed(() => box.run(['memory', 'forget', '--yes'])), 'ms');
  box.remove();
}
