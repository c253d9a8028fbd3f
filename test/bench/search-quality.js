// Search against labelled questions: how well it ranks, and what it saves a model beside grep and reading.
import fs from 'node:fs';
import { countTokens } from 'gpt-tokenizer';
import { projectsIn } from './corpus.js';

const TOP = 10;
const QUESTIONS_FOR_TOKENS = 5;
const MAX_READS = 5;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const questionsIn = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const isFile = (file, target) => `/${file}`.endsWith(`/${target.path ?? target}`);
const tokensOf = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** With OLLAMA_EMBEDDING_MODEL set, that model's vectors are used too. */
export async function measureSearch(report, _runs, { corpus }) {
  const { OLLAMA_HOST, OLLAMA_EMBEDDING_MODEL } = process.env;
  const env = OLLAMA_EMBEDDING_MODEL ? { OLLAMA_HOST, OLLAMA_EMBEDDING_MODEL } : {};
  const scores = [];
  for (const { name, answers, oaw } of projectsIn(corpus, '.json', env)) {
    await oaw('index');
    const own = [];
    for (const { query, relevant, secondary = [] } of questionsIn(answers)) {
      own.push(
        ndcg(JSON.parse(await oaw('search', query, '--limit', `${TOP}`, '--json')), [...relevant, ...secondary]),
      );
    }
    scores.push(mean(own));
    report(`${name}, NDCG@10`, 100 * mean(own), '%');
  }
  report('Mean NDCG@10', 100 * mean(scores), '%');
}

function ndcg(hits, targets) {
  const gain = (rank) => (rank < 0 ? 0 : 1 / Math.log2(rank + 2));
  const rankOf = (target) =>
    hits.findIndex(
      ({ file, start, end }) => isFile(file, target) && !(start > target.end_line) && !(end < target.start_line),
    );
  const sum = (ranks) => [...ranks].reduce((total, rank) => total + gain(rank), 0);
  return sum(new Set(targets.map(rankOf))) / sum(targets.slice(0, TOP).keys());
}

/** The tokens of tool results until a labelled file has been shown. A search that misses pays for grep and reading too. */
export async function measureTokens(report, _runs, { corpus }) {
  const costs = [];
  for (const { answers, oaw } of projectsIn(corpus, '.json')) {
    const tool = (name, args) => oaw('tool', name, JSON.stringify(args));
    for (const { query, relevant } of questionsIn(answers).slice(0, QUESTIONS_FOR_TOKENS)) {
      const isAnswer = (file) => relevant.some((target) => isFile(file, target));
      const byHand = await grepAndRead(tool, query, isAnswer);
      const searched = await tool('search_codebase', { query });
      const excerpted = [...searched.matchAll(/^(\S+):\d+-\d+.*\n```/gm)].map(([, file]) => file);
      const isFound = excerpted.some(isAnswer);
      costs.push({ byHand, isFound, tokens: tokensOf(searched) + (isFound ? 0 : byHand.tokens) });
    }
  }
  report('Tokens to an answer, grep and read', mean(costs.map(({ byHand }) => byHand.tokens)), 'tokens');
  report('Tokens to an answer, search_codebase', mean(costs.map(({ tokens }) => tokens)), 'tokens');
  report(`Found within ${MAX_READS} reads after grep`, 100 * mean(costs.map(({ byHand }) => +byHand.isFound)), '%');
  report('Found by search_codebase alone', 100 * mean(costs.map(({ isFound }) => +isFound)), '%');
}

/** Greps for the question's two longest words, and reads files, those with the most matches first. */
async function grepAndRead(tool, query, isAnswer) {
  const words = query.match(/\w+/g).sort((a, b) => b.length - a.length);
  const matches = await tool('grep', { pattern: `(?i)${words.slice(0, 2).join('|')}` });
  const counts = new Map();
  for (const [, file] of matches.matchAll(/^([^:\n]+):\d+:/gm)) counts.set(file, (counts.get(file) ?? 0) + 1);
  let tokens = tokensOf(matches);
  for (const [path] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_READS)) {
    tokens += tokensOf(await tool('read_file', { path }));
    if (isAnswer(path)) return { tokens, isFound: true };
  }
  return { tokens, isFound: false };
}
