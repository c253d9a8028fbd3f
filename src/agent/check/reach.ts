// The project's code that a failure goes through, from its stack and from what its test calls.
import type { Finding, Frame } from '../../services/checks/failures.ts';
import { isTest } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { clip, linesOf } from '../../services/text/wording.ts';
import type { Workplace } from '../tools/tool.ts';
import { readText } from '../written/surroundings.ts';

/** Definitions by their id, each with how likely it is to hold the fault, from 0 to 1. */
export type Leads = Map<number, { node: CodeNode; weight: number }>;

const OUTER_FRAME = 0.7;
/** For a call in the test that is not on the line that fails. */
const ELSEWHERE_IN_TEST = 0.75;
const EACH_HOP = 0.7;
/** So short a function only hands its work on, as does a helper of the tests. */
const WRAPPER_LINES = 4;
const FROM_WRAPPER = 0.95;
const GUESSED = 0.7;
const WEAKEST = 0.12;
const TEST_LINES = 5;
const MAX_TEST_LINE = 120;
const MAX_LEADS = 120;
/** A test that is only a callback has no definition to bound it. */
const LINES_OF_A_CALLBACK = 30;

export async function leadsOf({ frames, test }: Finding, workplace: Workplace): Promise<Leads> {
  const { index } = workplace;
  const leads: Leads = new Map();
  let weight = 1;
  for (const frame of frames) {
    const node = await index.ask('nodeAt', frame.file, frame.line);
    if (!node) continue;
    if (isTest(frame.file) || node.kind === 'file') {
      const first = startOfTest(node, frame, test, workplace);
      const calls = (await index.ask('outgoing', node, 'calls')).related;
      for (const call of calls.filter(({ line }) => line >= first && line <= frame.line + 2)) {
        const nearness = call.line >= frame.line ? 1 : ELSEWHERE_IN_TEST;
        addLead(leads, call.node, weight * nearness * (call.certain ? 1 : GUESSED));
      }
    } else {
      addLead(leads, node, weight);
      weight *= OUTER_FRAME;
    }
  }
  return withCallees(leads, index);
}

export function addLead(leads: Leads, node: CodeNode, weight: number): void {
  if (weight > (leads.get(node.id)?.weight ?? 0)) leads.set(node.id, { node, weight });
}

/** Adds what the leads call, and what that calls in turn, each less likely than its caller. */
export async function withCallees(given: Leads, index: ProjectIndex): Promise<Leads> {
  const leads: Leads = new Map(given);
  // The loop takes in those that it adds.
  for (const { node, weight } of leads.values()) {
    if (weight * EACH_HOP < WEAKEST || leads.size > MAX_LEADS) continue;
    if (node.kind === 'class') {
      // The language calls special methods unseen.
      for (const member of await index.ask('childrenOf', node))
        addLead(leads, member, weight * (/^(__\w+__|constructor|initialize)$/.test(member.name) ? EACH_HOP : 0.3));
    } else {
      const hop = isTest(node.file) || node.end - node.line < WRAPPER_LINES ? FROM_WRAPPER : EACH_HOP;
      for (const { node: callee, certain } of (await index.ask('outgoing', node, 'calls')).related)
        addLead(leads, callee, weight * hop * (certain ? 1 : GUESSED));
    }
  }
  return leads;
}

/** The line that fails, after those of its test that lead up to it. */
export async function testLines({ frames, test }: Finding, workplace: Workplace): Promise<string[]> {
  const file = frames.findLast((one) => isTest(one.file))?.file;
  // Helpers are defined above the tests that use them.
  const [frame] = frames.filter((one) => one.file === file).sort((a, b) => b.line - a.line);
  if (!frame) return [];
  const node = await workplace.index.ask('nodeAt', frame.file, frame.line);
  const start = startOfTest(node, frame, test, workplace);
  const lines = linesOf(readText(frame.file, workplace.folder) ?? '').slice(start - 1, frame.line);
  return lines
    .map((line) => clip(line.trim(), MAX_TEST_LINE))
    .filter(Boolean)
    .slice(-TEST_LINES);
}

function startOfTest(
  node: CodeNode | undefined,
  { file, line }: Frame,
  test: string | undefined,
  { folder }: Workplace,
) {
  if (node?.kind === 'function') return node.line;
  const above = linesOf(readText(file, folder) ?? '').slice(0, line);
  const named = test ? above.findLastIndex((text) => text.includes(test)) + 1 : 0;
  return named || Math.max(1, line - LINES_OF_A_CALLBACK);
}
