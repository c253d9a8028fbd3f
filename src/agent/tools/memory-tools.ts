import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { parseTime } from '../../services/memory/language/time.ts';
import type { Findings } from '../../services/memory/memory.ts';
import { stripControls } from '../../services/text/safe-text.ts';
import { linesOf, localTime } from '../../services/text/wording.ts';
import { unlessAborted } from '../../services/waiting.ts';
import { fitted, fittedSections } from './code/code-tool.ts';
import { requiredText } from './schema.ts';
import { defineTool, type ToolContext, type Workplace } from './tool.ts';

const SHOWN = { facts: 8, shared: 4, past: 3, reflected: 16 };
const ANSWER_TOKENS = 700;
const CITATION = /\[#?(\d+)\]/g;
const NOTHING = 'Nothing is remembered about that.';

const isAvailable = ({ memory }: Workplace) => memory.isOn;
const dayOf = (time: number) => localTime(time).slice(0, 10);
const roomOf = ({ share }: ToolContext) => share.part(Math.min(1, ANSWER_TOKENS / share.tokens));

function factLines({ own }: Findings, limit: number): string[] {
  return own.slice(0, limit).map(({ row, isOutdated }) => {
    if (row.kind === 'scanned') return row.text;
    return `[${row.id}] ${row.text}${isOutdated ? ` (from ${dayOf(row.since)}; no longer true)` : ''}`;
  });
}

const rememberFact = defineTool({
  name: 'remember_fact',
  description: 'Store one lasting fact as a sentence',
  effect: 'execute',
  cue: /\b(remember|memori[sz]e|from now on|keep in mind|don'?t forget|note that)\b|یادت|به خاطر بسپار/i,
  isAvailable,
  schema: z.object({ fact: requiredText, preference: z.optional(z.boolean()), replaces: z.optional(z.int()) }),
  // A preference is an instruction in every later prompt, so the user sees it first.
  reach: ({ preference }) => ({ internal: preference ? 'asked' : 'unasked' }),
  preview: async ({ fact, preference }) => ({
    title: preference ? 'Follow this in every conversation' : 'Remember this',
    details: [fact],
  }),
  async run({ fact: text, preference, replaces }, context) {
    const { facts } = await context.memory.require();
    const kind = preference ? 'preference' : 'fact';
    const { fact, replaced, isKnown } = facts.add({ text, kind, source: 'agent', replaces: replaces || undefined });
    if (isKnown) return { ok: true, output: `Known already, as [${fact.id}].` };
    const output = `Remembered as [${fact.id}].${replaced ? ` It replaces: ${replaced.text}` : ''}`;
    return { ok: true, output, remembered: { id: fact.id, text: fact.text } };
  },
});

const recallMemory = defineTool({
  name: 'recall_memory',
  description: 'Search stored facts and past conversations',
  effect: 'read',
  cue: /\b(do you remember|recall|last (time|week|month)|yesterday|did (we|i|you) (decide|say|do|agree|discuss)|(earlier|previous|last) (conversation|session|chat))\b/i,
  isAvailable,
  schema: z.object({ query: requiredText, as_of: z.optional(z.string()) }),
  reach: () => ({}),
  preview: async ({ query }) => ({ title: 'Search memory', details: [query] }),
  async run({ query, as_of }, context) {
    const memory = await context.memory.require();
    const moment = as_of ? { at: parseTime(as_of, 'end'), known: Date.now() } : undefined;
    const findings = await unlessAborted(context.signal, memory.search(query, moment));
    const { searchPast } = await import('../memory/episodes.ts');
    const past = searchPast(memory.shelf, query).filter(({ learntAt }) => !moment || learntAt <= moment.at);
    const lines = fittedSections(
      [
        ['Facts', factLines(findings, SHOWN.facts)],
        ['From Hindsight', findings.shared.slice(0, SHOWN.shared).map(({ text }) => text)],
        ['Past conversations', past.slice(0, SHOWN.past).map(({ learntAt, text }) => `${dayOf(learntAt)} ${text}`)],
      ],
      roomOf(context),
    );
    return { ok: true, output: lines.join('\n') || NOTHING };
  },
});

const reflectMemory = defineTool({
  name: 'reflect_memory',
  description: 'Draw patterns from stored facts',
  effect: 'read',
  cue: /\b(reflect on|what have (we|you) learn(t|ed)|lessons learn)/i,
  isAvailable,
  schema: z.object({ query: requiredText }),
  reach: () => ({}),
  preview: async ({ query }) => ({ title: 'Reflect on memory', details: [query] }),
  async run({ query }, context) {
    const memory = await context.memory.require();
    const remote = memory.hindsight?.reflect(query);
    const findings = await unlessAborted(context.signal, memory.search(query));
    // "What patterns do you see?" shares no word with any fact.
    const latest = memory.shelf.current('fact', SHOWN.reflected).map((row) => ({ row, score: 0, isRelevant: false }));
    const own = findings.own.length ? findings.own : latest;
    const shared = findings.shared.slice(0, SHOWN.shared).map(({ text }) => text);
    const facts = fitted([...factLines({ own, shared: [] }, SHOWN.reflected), ...shared], roomOf(context));
    const patterns = facts.length ? await patternsIn(facts, query, context) : [];
    const theirs = remote && (await memory.hindsight?.patiently(remote));
    const lines = [
      ...patterns,
      ...(theirs ? ['Hindsight says:', ...fitted(linesOf(stripControls(theirs)), roomOf(context))] : []),
    ];
    return { ok: true, output: lines.join('\n') || NOTHING };
  },
});

/** The model's words, then the facts that they cite. A citation of what it was not shown is dropped. */
async function patternsIn(facts: string[], query: string, context: ToolContext): Promise<string[]> {
  const request = `What do these facts show about "${query}"? Give up to three patterns, each with the [numbers] of its facts. Call no tool.`;
  const reply = await context.consult([...facts, '', request].join('\n'), context.signal).catch((error) => {
    if (context.signal.aborted || !(error instanceof Failure)) throw error;
    return `No patterns were drawn. ${error.message}`;
  });
  const cited = new Set<string>();
  const text = stripControls(reply).replace(CITATION, (_, id) => {
    const fact = facts.find((line) => line.startsWith(`[${id}] `));
    if (fact) cited.add(fact);
    return fact ? `[${id}]` : '';
  });
  return [
    ...fitted(linesOf(text), roomOf(context)),
    ...(cited.size ? ['Cited:', ...cited] : ['From these, none cited:', ...facts]),
  ];
}

export const MEMORY_TOOLS = [rememberFact, recallMemory, reflectMemory];
