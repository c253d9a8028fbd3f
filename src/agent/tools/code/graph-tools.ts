// Tools that follow the graph's edges from a file or a symbol.
import * as z from 'zod/mini';
import { isTest } from '../../../services/index/file-kinds.ts';
import { placeOf, qualifiedName } from '../../../services/index/graph/names.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import { oncePerNode, type Related } from '../../../services/index/graph/relations.ts';
import { doubtLines, impactSections } from '../../../services/index/understanding/wording.ts';
import { requiredText } from '../schema.ts';
import { defineCodeTool, findTargets, fitted, fittedSections, othersLine } from './code-tool.ts';

const RELATIONS = {
  callers: ['incoming', 'calls'],
  callees: ['outgoing', 'calls'],
  bases: ['outgoing', 'extends'],
  subclasses: ['incoming', 'extends'],
  imports: ['outgoing', 'imports'],
  importers: ['incoming', 'imports'],
} as const;
type Relation = keyof typeof RELATIONS;

const NAMES_FOR_A_FILE = 4;

const mark = ({ certain }: Related) => (certain ? '' : ' (uncertain)');

/** Each file once, with some of the names in it that the edges touch. */
function byFile(related: Related[], own: string): string[] {
  const files = new Map<string, Set<string>>();
  for (const { node } of related.filter((one) => one.certain && one.node.file !== own)) {
    const names = files.get(node.file) ?? new Set();
    files.set(node.file, node.kind === 'file' ? names : names.add(qualifiedName(node)));
  }
  const ranked = [...files].sort((a, b) => b[1].size - a[1].size);
  return ranked.map(([file, names]) =>
    names.size ? `${file}: ${[...names].slice(0, NAMES_FOR_A_FILE).join(', ')}` : file,
  );
}

const queryCodeGraph = defineCodeTool({
  name: 'query_code_graph',
  description: 'Follow the code graph from a symbol or file',
  cue: /\b(callers?|callees?|who calls|what calls|subclass|inherit|implementations? of|who imports)/i,
  schema: z.object({ relation: z.enum(Object.keys(RELATIONS) as [Relation, ...Relation[]]), target: requiredText }),
  async answer({ relation, target }, context) {
    const found = await findTargets(target, context);
    const [direction, kind] = RELATIONS[relation];
    const named = found[0] as CodeNode;
    const node = (relation === 'imports' && (await context.index.ask('file', named.file))) || named;
    const answer = await context.index.ask(direction, node, kind);
    const lines =
      kind === 'imports'
        ? byFile(answer.related, node.file)
        : direction === 'incoming'
          ? answer.related.map((one) => placeOf(one.node, one.line) + mark(one))
          : oncePerNode(answer.related).map((one) => placeOf(one.node) + mark(one));
    const heading = `${relation} of ${node.kind === 'file' ? node.file : placeOf(node)}:${lines.length ? '' : ' none found'}`;
    return [heading, ...fitted([...new Set(lines)], context.share), ...doubtLines(answer), ...othersLine(found)];
  },
});

const getRelatedFiles = defineCodeTool({
  name: 'get_related_files',
  description: 'The files that a file uses, those that use it, and its tests',
  cue: /\b(related|depends? on|dependenc(y|ies) of)\b/i,
  schema: z.object({ path: requiredText }),
  async answer({ path }, context) {
    const { index } = context;
    const [named] = await findTargets(path, context);
    const file = (await index.ask('file', named?.file ?? '')) as CodeNode;
    const along = async (direction: 'incoming' | 'outgoing') => {
      const answers = await Promise.all(
        (['calls', 'extends', 'imports'] as const).map((kind) => index.ask(direction, file, kind)),
      );
      return answers.flatMap(({ related }) => related);
    };
    const users = (await along('incoming')).filter(({ node }) => !isTest(node.file));
    const { tests } = await index.ask('impact', [file], 1);
    const lines = fittedSections(
      [
        [`${file.file} uses`, byFile(await along('outgoing'), file.file)],
        ['Used by', byFile(users, file.file)],
        ['Tests', tests.map(({ node }) => node.file)],
      ],
      context.share,
    );
    return lines.length ? lines : [`No other file is linked to ${file.file}.`];
  },
});

const getImpactRadius = defineCodeTool({
  name: 'get_impact_radius',
  description: 'The callers, dependents and tests that a change to a file or symbol can reach',
  cue: /\b(impact|blast radius|affect(ed|s)?|what (would|will) break|safe to (change|remove|delete|rename))\b/i,
  schema: z.object({ target: requiredText, depth: z.optional(z.int().check(z.gte(1), z.lte(20))) }),
  async answer({ target, depth }, context) {
    const found = await findTargets(target, context);
    const areFiles = found.every(({ kind }) => kind === 'file');
    const impact = await context.index.ask('impact', areFiles ? found : found.slice(0, 1), depth);
    const lines = fittedSections(impactSections(impact), context.share);
    const subject = areFiles ? target : placeOf(found[0] as CodeNode);
    const heading = lines.length
      ? `A change to ${subject} reaches:`
      : `Nothing in the project is known to use ${subject}.`;
    return [heading, ...lines, ...doubtLines(impact), ...(areFiles ? [] : othersLine(found))];
  },
});

export const GRAPH_TOOLS = [getRelatedFiles, getImpactRadius, queryCodeGraph];
