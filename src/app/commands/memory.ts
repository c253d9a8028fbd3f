// `oaw memory`.
import { Failure, UsageFailure } from '../../services/errors.ts';
import { ENTITY_LEGEND } from '../../services/memory/entity-graph.ts';
import { parseTime } from '../../services/memory/language/time.ts';
import type { Memory } from '../../services/memory/memory.ts';
import { ProjectMemory } from '../../services/memory/project-memory.ts';
import { type Moment, now, type Row } from '../../services/memory/shelf.ts';
import { forgetWarning, historyLines } from '../../services/memory/wording.ts';
import { count, localTime } from '../../services/text/wording.ts';
import { createModelChooser } from '../models.ts';
import type { Options } from '../options.ts';
import { createCheckpoints, createIndex, type OpenProject, openProject } from '../project.ts';
import { interruption, print, printError, printJson, printList } from '../stdio.ts';

interface When {
  asOf?: string;
  knownAt?: string;
}

const MAX_FOUND = 10;
const LONG_WAIT_MS = 60_000;
const CONVERSATIONS_A_RUN = 5;
const DEFAULT_WIDTH = 100;

export async function withMemory(options: Options, work: (commands: MemoryCommands) => unknown): Promise<void> {
  const project = openProject(options.directory);
  const index = createIndex(project, options);
  const memory = new ProjectMemory(project, index);
  const opened = await memory.open();
  try {
    await work(new MemoryCommands(project, memory, opened, options));
  } finally {
    await memory.close();
    index.close();
  }
  const { waiting } = opened.outbox;
  if (waiting) printError(`Hindsight has yet to hear of ${count(waiting, 'change')}. To send now: oaw memory sync`);
}

export class MemoryCommands {
  constructor(
    private readonly project: OpenProject,
    private readonly handle: ProjectMemory,
    private readonly memory: Memory,
    private readonly options: Options,
  ) {}

  list(when: When): void {
    const rows = (['preference', 'fact'] as const).flatMap((kind) =>
      this.memory.shelf.current(kind, -1, momentOf(when)),
    );
    this.printRows(rows, 'Nothing is remembered. Add a fact with: oaw memory add TEXT');
  }

  async add(text: string, own: { preference?: boolean; since?: string; replaces?: string }): Promise<void> {
    const { facts } = await this.handle.require();
    const { fact, replaced, isKnown } = facts.add({
      text,
      kind: own.preference ? 'preference' : 'fact',
      source: 'user',
      since: own.since === undefined ? undefined : parseTime(own.since, 'start'),
      replaces: own.replaces === undefined ? undefined : facts.find(own.replaces).id,
    });
    if (this.options.json) printJson({ ...shown(fact), replaces: replaced?.id }, 2);
    else print(String(fact.id));
    if (isKnown) printError('That was known already.');
    if (this.memory.shelf.valueAt(fact)?.id !== fact.id)
      printError('It went into the history, as a later value holds.');
    if (replaced) printError(`It replaces ${replaced.id}: ${replaced.text}`);
  }

  async search(query: string, when: When & { wait?: boolean }): Promise<void> {
    const { hindsight } = this.memory;
    if (when.wait) hindsight?.startTurn(LONG_WAIT_MS);
    const { own, shared } = await this.memory.search(query, momentOf(when));
    const trouble = hindsight?.isLate
      ? 'Hindsight did not answer in time. To wait for it, add --wait.'
      : hindsight?.trouble;
    if (trouble) printError(trouble);
    const facts = own.filter(({ row }) => row.kind === 'fact').slice(0, MAX_FOUND);
    const found = [
      ...facts.map(({ row, score, isOutdated }) => ({ ...shown(row), score, outdated: isOutdated })),
      ...shared.slice(0, MAX_FOUND).map(({ text }) => ({ id: null, kind: 'hindsight', text, outdated: undefined })),
    ];
    const cells = ({ id, kind, text, outdated }: (typeof found)[number]) => [
      String(id ?? ''),
      outdated ? 'outdated' : kind,
      text,
    ];
    printList(found, this.options.json, cells, 'Nothing matches.');
  }

  edit(id: string, text: string): void {
    this.printRows([this.memory.facts.edit(id, text)]);
  }

  remove(id: string): void {
    printError(`Removed: ${this.memory.facts.remove(id).text}`);
  }

  history(id: string): void {
    const values = this.memory.shelf.thread(this.memory.facts.find(id));
    if (this.options.json) printJson(values.map(shown), 2);
    else print(historyLines(values).join('\n'));
  }

  async past(query: string): Promise<void> {
    const { searchPast } = await import('../../agent/memory/episodes.ts');
    const rows = searchPast((await this.handle.require()).shelf, query).slice(0, query ? MAX_FOUND : undefined);
    const found = rows.map(({ conversation, learntAt, text }) => ({ conversation, at: iso(learntAt), text }));
    const cells = ({ conversation, at, text }: (typeof found)[number]) => [
      conversation ?? '',
      localTime(Date.parse(at)),
      text,
    ];
    printList(found, this.options.json, cells, 'Nothing matches.');
  }

  async graph(focus?: string): Promise<void> {
    if (this.handle.isOn) await this.memory.scan();
    for (const problem of this.memory.scanProblems) printError(problem);
    const graph = this.memory.graph(focus);
    if (this.options.json)
      return printJson({ nodes: graph.nodes, edges: graph.edges.map(({ from, to }) => ({ from, to })) }, 2);
    if (graph.nodes.length === 0)
      throw new Failure(focus ? `No fact names "${focus}".` : 'No fact names anything yet.');
    const { draw, textOf } = await import('../../graph-ascii/draw.ts');
    const style = this.project.settings.get('borders');
    print(
      [...textOf(draw(graph, { width: process.stdout.columns || DEFAULT_WIDTH, style })), '', ENTITY_LEGEND].join('\n'),
    );
  }

  async review(own: { propose?: boolean; accept?: string[]; reject?: string[] }): Promise<void> {
    const { facts, shelf } = await this.handle.require();
    for (const id of own.accept ?? []) printError(`Remembered as ${facts.review(id, true)?.fact.id}.`);
    for (const id of own.reject ?? []) facts.review(id, false);
    if (own.propose) {
      const { proposeFrom, unreadConversations } = await import('../../agent/memory/proposals.ts');
      const signal = interruption();
      const model = await createModelChooser(this.project.settings, this.options).open(signal);
      for (const id of unreadConversations(this.memory).slice(0, CONVERSATIONS_A_RUN))
        await proposeFrom(this.memory, id, model, signal);
    }
    this.printRows(shelf.current('proposal'), 'No proposal is waiting.');
  }

  async sync(): Promise<void> {
    const { hindsight, outbox } = this.memory;
    if (!hindsight)
      throw new Failure('No Hindsight server is set. Set HINDSIGHT_API_URL, or the setting hindsight.baseUrl.');
    await hindsight.deliver();
    const reason = hindsight.trouble ?? 'The server, or another oaw, is still at work on earlier ones';
    if (outbox.waiting) throw new Failure(`${count(outbox.waiting, 'change')} not delivered yet. ${reason}.`);
    printError(`The bank ${hindsight.place.bank} is up to date.`);
  }

  async forget({ yes }: { yes?: boolean }): Promise<void> {
    if (!yes)
      throw new UsageFailure(`${forgetWarning(this.project, this.memory.hindsight?.place.bank)} To go on, add --yes.`);
    createCheckpoints(this.project).forgetRequests();
    this.memory.forget();
    printError(`Forgot ${this.project.name}.`);
  }

  private printRows(rows: Row[], whenEmpty?: string): void {
    printList(rows.map(shown), this.options.json, ({ id, kind, text }) => [String(id), kind, text], whenEmpty);
  }
}

const iso = (time: number) => new Date(time).toISOString();

function shown({ id, kind, text, since, learntAt, source }: Row) {
  return { id, kind, text, since: iso(since), learntAt: iso(learntAt), source };
}

function momentOf({ asOf, knownAt }: When): Moment | undefined {
  if (asOf === undefined && knownAt === undefined) return undefined;
  return {
    at: parseTime(asOf ?? (knownAt as string), 'end'),
    known: knownAt === undefined ? now().known : parseTime(knownAt, 'end'),
  };
}
