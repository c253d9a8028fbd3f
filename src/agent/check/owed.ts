// Of the tests that failed before a change, tells those that the request is about from those that it is not.
import type { Finding } from '../../services/checks/failures.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { oneLine } from '../../services/text/wording.ts';
import { choose } from '../run/ask.ts';
import type { Turn } from '../run/turn.ts';
import { UNREAD } from './comparison.ts';
import { leadsOf } from './reach.ts';

const MAX_TRACED = 40;

/** For a model that has worked on the request. `subjects` are the definitions that it names or the turn has changed. */
export async function owedByModel(failures: Finding[], subjects: CodeNode[], turn: Turn): Promise<Finding[]> {
  const related = await relatedTo(subjects, failures, turn);
  const [sample] = related.length ? related : failures;
  const question = [
    `This failed before your change too: ${sample?.test ?? ''} ${oneLine(sample?.message ?? '', 300)}`,
    `Is making it pass a part of my request ("${oneLine(turn.task.text, 200)}")? Answer yes or no.`,
  ].join('\n');
  const answer = await choose(turn.run, question, ['yes', 'no'], turn.signal);
  if (answer === 'no') return [];
  return answer === 'yes' && related.length === 0 ? failures : related;
}

/** By the call graph, or because the request names the test. */
export async function relatedTo(subjects: CodeNode[], failures: Finding[], { run, task }: Turn): Promise<Finding[]> {
  const related: Finding[] = [];
  for (const finding of failures.slice(0, MAX_TRACED)) {
    const leads = await leadsOf(finding, run.workplace).catch(() => new Map());
    const isNamed = finding.test !== undefined && task.text.includes(finding.test);
    if (isNamed || finding.id === UNREAD || subjects.some(({ id }) => leads.has(id))) related.push(finding);
  }
  // The cases of one test, and those past the limit, go together.
  const tests = new Set(related.map(({ test }) => test));
  return failures.filter((finding) => related.includes(finding) || (finding.test && tests.has(finding.test)));
}
