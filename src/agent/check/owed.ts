// Of the tests that failed before a change, tells those that the request is about from those that it is not.
import type { Finding } from '../../services/checks/failures.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { oneLine } from '../../services/text/wording.ts';
import { choose } from '../run/ask.ts';
import type { Run } from '../run/run.ts';
import type { Turn } from '../run/turn.ts';
import { UNREAD } from './comparison.ts';
import { leadsOf } from './reach.ts';

const MAX_TRACED = 40;

/** `subjects` are the definitions that the request names or the turn has changed. */
export async function owedAmong(failures: Finding[], subjects: CodeNode[], turn: Turn, asker: Run): Promise<Finding[]> {
  if (failures.length === 0) return [];
  const related = await relatedTo(subjects, failures, turn);
  const [sample] = related.length ? related : failures;
  const question = [
    `The request was: ${oneLine(turn.task.text, 600)}`,
    `This test failed before any change: ${sample?.test ?? ''} ${oneLine(sample?.message ?? '', 300)}`,
    'Should that test pass once the request is done? Answer yes or no.',
  ].join('\n');
  // A small model's word is worth less than the call graph's.
  const isSettled = related.length > 0 && asker !== turn.run;
  const answer = isSettled ? 'yes' : await choose(asker, question, ['yes', 'no'], turn.signal);
  if (answer === 'no') return [];
  return answer === 'yes' && related.length === 0 ? failures : related;
}

async function relatedTo(subjects: CodeNode[], failures: Finding[], { run, task }: Turn): Promise<Finding[]> {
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
