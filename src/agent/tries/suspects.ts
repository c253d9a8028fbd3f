// Ranks the definitions that may have to change, from the request, the failing tests and the call graph.
import type { Finding } from '../../services/checks/failures.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { isPeripheral, isTest, languageName } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { termsOf } from '../../services/text/terms.ts';
import { addLead, type Leads, leadsOf, withCallees } from '../check/reach.ts';
import type { Task } from '../run/turn.ts';
import type { Workplace } from '../tools/tool.ts';
import { wholeFiles } from '../written/surroundings.ts';
import { excerptOf } from './excerpt.ts';
import { type Named, SURELY_NAMED } from './named.ts';
import type { Spectrum } from './spectrum.ts';

export interface Suspect {
  node: CodeNode;
  weight: number;
}

/** What running the project has shown. */
export interface Symptoms {
  failures: Finding[];
  spectrum: Spectrum;
}

const MAX_FAILURES = 6;
const SEARCH_HITS = 8;
const MAX_WEIGHED = 30;
const MAX_SUSPECTS = 10;
/** What each kind of sign counts for, beside a name in the request. */
const SIGNS = { failure: 1, spectrum: 2, search: 0.4, words: 0.6, chosen: 2, file: 0.4, constant: 0.45 };
const NOT_RUN = 0.2;
/** An operator, a literal or a branch: something that can be wrong. */
const LOGIC = /[-+*/%<>!&|?[]|==|\b\d|["']|\b(if|for|while|not|and|or|True|False|true|false)\b/g;

export async function suspectsOf(task: Task, named: Named, symptoms: Symptoms, workplace: Workplace) {
  const { index, folder } = workplace;
  const total = new Map<number, Suspect>();
  const add = (leads: Leads, factor: number) => {
    for (const { node, weight } of leads.values())
      total.set(node.id, { node, weight: (total.get(node.id)?.weight ?? 0) + weight * factor });
  };

  add(await withCallees(leadsFrom(named.symbols), index), 1);
  const samples = [...new Map(symptoms.failures.map((one) => [one.test ?? one.id, one])).values()].slice(
    0,
    MAX_FAILURES,
  );
  for (const finding of samples) add(await leadsOf(finding, workplace), SIGNS.failure / samples.length);
  add(await spectrumLeads(symptoms.spectrum, index), SIGNS.spectrum);
  // With failing tests and no name, the request's words say only that they fail.
  const isBlind = samples.length > 0 && named.symbols.every(({ weight }) => weight < SURELY_NAMED);
  const words = [task.text, ...(isBlind ? samples.map(({ test }) => test) : [])].join(' ');
  add(await searchLeads(words, index), SIGNS.search);
  for (const { file, line, end } of task.chosen ?? []) add(await leadsIn(file, line, end, index), SIGNS.chosen);
  for (const file of [...named.files, ...(task.openFile ? [task.openFile] : [])])
    add(await leadsIn(file, 1, Infinity, index), SIGNS.file);
  add(await constantLeads(best([...total.values()], 3), workplace), SIGNS.constant);

  const isOpen = ({ node }: Suspect) => node.kind !== 'class' && !isTest(node.file);
  const candidates = best([...total.values()].filter(isOpen), MAX_WEIGHED);
  const said = [words, ...samples.map(({ message }) => message)].join(' ');
  const weighed = withSharedWords(candidates, said, folder).map(({ node, weight }) => {
    return { node, weight: weight * standing(node, named, symptoms.spectrum) * roomForFault(node, folder) };
  });
  return best([...weighed, ...plainFiles(named, folder)], MAX_SUSPECTS);
}

function best(suspects: Suspect[], count: number): Suspect[] {
  return suspects.toSorted((a, b) => b.weight - a.weight).slice(0, count);
}

function standing({ file, kind, line, end }: CodeNode, named: Named, spectrum: Spectrum): number {
  const isNamed = named.files.includes(file);
  const wasRun = [...(spectrum.get(file)?.keys() ?? [])].some((number) => line <= number && number <= end);
  const factors = [
    isPeripheral(file) && !isNamed ? 0.3 : 1,
    named.files.some((one) => !isTest(one)) && !isNamed ? 0.7 : 1,
    spectrum.size > 0 && kind === 'function' && !wasRun ? NOT_RUN : 1,
  ];
  return factors.reduce((product, factor) => product * factor);
}

/** A function that only hands its work on has little. */
function roomForFault(node: CodeNode, folder: ProjectFolder): number {
  if (node.kind !== 'function') return 1;
  const { lines } = excerptOf(node, folder);
  const body = (lines.length > 1 ? lines.slice(1) : lines).map(({ text }) => text).join('\n');
  return Math.min(lines.length <= 3 ? 0.6 : 1, 0.4 + 0.12 * (body.match(LOGIC)?.length ?? 0));
}

/** A word that few of the suspects hold says more than one that all do. */
function withSharedWords(suspects: Suspect[], said: string, folder: ProjectFolder): Suspect[] {
  const wanted = new Set(termsOf(said));
  const held = suspects.map(({ node }) => {
    const code = excerptOf(node, folder).lines.map(({ text }) => text);
    const terms = new Set(termsOf(code.join(' ')).filter((term) => wanted.has(term)));
    return { terms: [...terms], size: code.length };
  });
  const rarity = (term: string) => 1 / held.filter(({ terms }) => terms.includes(term)).length;
  const scores = held.map(({ terms, size }) => terms.reduce((sum, term) => sum + rarity(term), 0) / Math.log(size + 5));
  const highest = Math.max(...scores, 0.5);
  return suspects.map(({ node, weight }, at) => ({
    node,
    weight: weight * (1 + (SIGNS.words * (scores[at] ?? 0)) / highest),
  }));
}

function leadsFrom(suspects: Suspect[]): Leads {
  const leads: Leads = new Map();
  for (const { node, weight } of suspects) addLead(leads, node, weight);
  return leads;
}

async function spectrumLeads(spectrum: Spectrum, index: ProjectIndex): Promise<Leads> {
  const leads: Leads = new Map();
  const files = [...spectrum].filter(([file]) => !isTest(file));
  const highest = Math.max(0, ...files.map(([, lines]) => Math.max(...lines.values())));
  for (const [name, lines] of files) {
    const symbols = await index.ask('symbolsInFile', name);
    for (const [line, score] of lines) {
      const node = symbols.findLast((one) => one.kind === 'function' && one.line <= line && line <= one.end);
      if (node) addLead(leads, node, (score / highest) ** 2);
    }
  }
  return leads;
}

async function searchLeads(query: string, index: ProjectIndex): Promise<Leads> {
  const leads: Leads = new Map();
  const hits = (await index.search(query, SEARCH_HITS * 2)).filter(({ file }) => languageName(file) && !isTest(file));
  for (const [rank, { file, start, end }] of hits.slice(0, SEARCH_HITS).entries()) {
    for (const { node, weight } of (await leadsIn(file, start, end, index)).values())
      addLead(leads, node, weight / (1 + rank / 2));
  }
  return leads;
}

/** The definitions in some lines of a file; or where there are none, the lines themselves. */
async function leadsIn(name: string, first: number, last: number, index: ProjectIndex): Promise<Leads> {
  const file = languageName(name) ? await index.ask('file', name) : undefined;
  if (!file) return new Map();
  const definitions = (await index.ask('touched', file, [[first, last]])).filter(({ kind }) => kind !== 'class');
  const nodes = definitions.length ? definitions : [{ ...file, line: first, end: Math.min(last, file.end) }];
  return leadsFrom(nodes.map((node) => ({ node, weight: 1 / Math.sqrt(nodes.length) })));
}

/** The tables, patterns and numbers that the likeliest functions use. No call leads to those. */
async function constantLeads(suspects: Suspect[], { index, folder }: Workplace): Promise<Leads> {
  const leads: Leads = new Map();
  for (const { node, weight } of suspects.filter((one) => one.node.kind === 'function')) {
    const words = new Set(excerptOf(node, folder).lines.flatMap(({ text }) => text.match(/\w+/g) ?? []));
    const used = (await index.ask('symbolsInFile', node.file)).filter(
      ({ kind, name }) => kind === 'variable' && words.has(name),
    );
    for (const constant of used) addLead(leads, constant, weight / Math.sqrt(used.length));
  }
  return leads;
}

/** Those that the request names, and that hold no code. */
function plainFiles({ files }: Named, folder: ProjectFolder): Suspect[] {
  return wholeFiles(
    files.filter((file) => !languageName(file)),
    folder,
  ).map((place) => {
    return { node: { ...place, id: 0, kind: 'file', name: place.file, owner: null, signature: '' }, weight: 2 };
  });
}
