// Ranks the definitions that may have to change, from the request, the failing tests and the call graph.
import type { Finding } from '../../services/checks/failures.ts';
import { isPeripheral, isTest, languageName } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { addLead, type Leads, leadsOf, withCallees } from '../check/reach.ts';
import type { Task } from '../run/turn.ts';
import type { Workplace } from '../tools/tool.ts';
import type { Named } from './named.ts';

export interface Suspect {
  node: CodeNode;
  weight: number;
}

const MAX_FAILURES = 6;
const SEARCH_HITS = 8;
const MAX_SUSPECTS = 12;
/** What each kind of sign counts for, beside a name in the request. */
const SIGNS = { failure: 1, search: 0.4, chosen: 2, file: 0.25 };
/** A file this short is taken whole. */
export const SMALL_FILE = 40;

export async function suspectsOf(task: Task, named: Named, failures: Finding[], workplace: Workplace) {
  const { index } = workplace;
  const total = new Map<number, Suspect>();
  const add = (leads: Leads, factor: number) => {
    for (const { node, weight } of leads.values())
      total.set(node.id, { node, weight: (total.get(node.id)?.weight ?? 0) + weight * factor });
  };

  add(await withCallees(leadsFrom(named.symbols), index), 1);
  const samples = [...new Map(failures.map((one) => [one.test ?? one.id, one])).values()].slice(0, MAX_FAILURES);
  for (const finding of samples) add(await leadsOf(finding, workplace), SIGNS.failure / samples.length);
  // With failing tests and no name, the request's words say only that they fail.
  const query =
    failures.length && named.symbols.every(({ weight }) => weight < 0.5)
      ? samples.map(({ test }) => test).join(' ')
      : '';
  add(await searchLeads(`${task.text} ${query}`, index), SIGNS.search * (query ? 0.5 : 1));
  for (const { file, line, end } of task.chosen ?? []) {
    const nodes = await nodesIn(file, line, end, index);
    add(leadsFrom(nodes.map((node) => ({ node, weight: 1 / nodes.length }))), SIGNS.chosen);
  }
  for (const file of [...named.files, ...(task.openFile ? [task.openFile] : [])]) {
    const nodes = await nodesIn(file, 1, Infinity, index);
    add(leadsFrom(nodes.map((node) => ({ node, weight: 1 / Math.sqrt(nodes.length) }))), SIGNS.file);
  }

  const isCandidate = ({ node }: Suspect) =>
    node.kind !== 'class' && (!isTest(node.file) || named.files.includes(node.file));
  const weighed = ({ node, weight }: Suspect) => ({ node, weight: weight * standing(node, named) });
  const suspects = [...total.values()].filter(isCandidate).map(weighed);
  return suspects.sort((a, b) => b.weight - a.weight).slice(0, MAX_SUSPECTS);
}

/** A function that only hands its work on has little room for a fault. */
function standing(node: CodeNode, named: Named): number {
  const isAside = isPeripheral(node.file) && !named.files.includes(node.file);
  const isElsewhere = named.files.length > 0 && !named.files.includes(node.file);
  return (isAside ? 0.3 : 1) * (isElsewhere ? 0.7 : 1) * (node.kind === 'variable' ? 0.6 : 1);
}

function leadsFrom(suspects: Suspect[]): Leads {
  const leads: Leads = new Map();
  for (const { node, weight } of suspects) addLead(leads, node, weight);
  return leads;
}

async function searchLeads(query: string, index: ProjectIndex): Promise<Leads> {
  const leads: Leads = new Map();
  const hits = (await index.search(query, SEARCH_HITS * 2)).filter(({ file }) => languageName(file) && !isTest(file));
  for (const [rank, { file, start, end }] of hits.slice(0, SEARCH_HITS).entries()) {
    const nodes = await nodesIn(file, start, end, index);
    for (const node of nodes) addLead(leads, node, 1 / (1 + rank / 2) / Math.sqrt(nodes.length));
  }
  return leads;
}

async function nodesIn(name: string, first: number, last: number, index: ProjectIndex): Promise<CodeNode[]> {
  const file = await index.ask('file', name);
  const nodes = file ? await index.ask('touched', file, [[first, last]]) : [];
  const definitions = nodes.filter(({ kind }) => kind !== 'class');
  return definitions.length || !file ? definitions : [{ ...file, line: first, end: Math.min(last, file.end) }];
}
