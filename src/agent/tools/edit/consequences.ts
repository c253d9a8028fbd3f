import { languageName } from '../../../services/index/file-kinds.ts';
import type { Broken } from '../../../services/index/graph/broken-symbols.ts';
import type { Use } from '../../../services/index/graph/uses.ts';
import { unlessAborted, within } from '../../../services/waiting.ts';
import type { Reach } from '../../events.ts';
import type { Preview, SourceChange, ToolContext } from '../tool.ts';
import { looseEndLines, usesLeftBy } from './loose-ends.ts';
import { reachOf } from './reach.ts';
import { changesOnlyStatements } from './statements.ts';

/** An edit waits this long for the index: a little for the user's sake, and longer when the model has work to hear of. */
const PATIENCE_MS = { reach: 500, uses: 10_000 };

/** What an edit means for the rest of the code. An index that is late or at fault says nothing, and never stops the edit. */
export class Consequences {
  private broken?: Promise<Broken[]>;
  private reached?: Promise<Reach | undefined>;
  private uses?: Use[];

  private constructor(
    readonly basis: string | undefined,
    private readonly change: SourceChange,
    private readonly context: ToolContext,
  ) {}

  static of({ change, basis }: Preview, context: ToolContext): Consequences | undefined {
    const isCode = change && languageName(change.file) && context.index.isWanted;
    return isCode ? new Consequences(basis, change, context) : undefined;
  }

  /** Only beside a screen, whose index is being kept up to date anyway. */
  reach(): Promise<Reach | undefined> {
    const { index } = this.context;
    const find = async () => {
      const [broken] = await Promise.all([this.brokenSymbols(), index.sync({ paths: [this.change.file] })]);
      return reachOf(this.change, broken, index);
    };
    this.reached ??= index.isWatching ? this.patiently(PATIENCE_MS.reach, find()) : Promise.resolve(undefined);
    return this.reached;
  }

  /** Learns what can be learnt only before the edit. True when it has had to wait for the index. */
  async study(): Promise<boolean> {
    if (this.uses) return false;
    this.uses = [];
    const hasWaited = !this.reached && this.context.index.isWatching;
    const [broken] = await Promise.all([this.brokenSymbols(), this.reach()]);
    if (broken.length === 0) return hasWaited;
    const uses = this.context.index.sync().then(() => usesLeftBy(this.change, broken, this.context));
    this.uses = (await this.patiently(PATIENCE_MS.uses, uses)) ?? [];
    return true;
  }

  /** Lines for the tool's result, once the edit has written some paths. */
  async looseEnds(paths?: string[]): Promise<string[]> {
    const { uses, context } = this;
    if (!uses?.length) return [];
    const broken = await this.brokenSymbols();
    const lines = context.index.sync({ paths }).then(() => looseEndLines(broken, uses, context));
    return (await this.patiently(PATIENCE_MS.uses, lines)) ?? [];
  }

  private brokenSymbols(): Promise<Broken[]> {
    const { file, before, after } = this.change;
    if (!this.broken && changesOnlyStatements(before, after)) this.broken = Promise.resolve([]);
    this.broken ??= import('../../../services/index/graph/broken-symbols.ts').then(({ brokenSymbols }) =>
      brokenSymbols(file, before, after),
    );
    return this.broken;
  }

  private patiently<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
    return within(milliseconds, unlessAborted(this.context.signal, work)).catch(() => undefined);
  }
}
