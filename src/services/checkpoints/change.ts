// What a checkpoint is made of.

/** A file's content in the store, with its mode as `stat` gives it. */
export interface Version {
  id: string;
  mode: number;
}

/** A file is absent where it has no version. */
export interface Change {
  path: string;
  before?: Version;
  after?: Version;
  /** Where it was before, if it has moved. */
  from?: string;
  /** The outermost folder that was made for it. */
  newFolder?: string;
  /** oaw was killed during the command, so the change may be a later one of the user's. */
  isDoubtful?: boolean;
  /** A command moved it here from a place that no checkpoint covers. */
  isOnlyCopy?: boolean;
}

/** Something that changed and cannot be taken back. */
export interface Uncovered {
  path: string;
  reason: string;
}

/** What a call belongs to. */
export interface Origin {
  turn: string;
  conversation?: string;
  /** The start of the user's message. */
  request?: string;
}

export interface Checkpoint extends Origin {
  id: string;
  /** `edit` and `command` are the agent's. `user` is kept only so that a running command is not blamed for it. */
  kind: 'edit' | 'command' | 'undo' | 'redo' | 'user';
  title: string;
  createdAt: number;
  /** In the order in which they happened. A path may come more than once. */
  changes: Change[];
  uncovered: Uncovered[];
  /** For an undo or a redo: the checkpoints that it took back. */
  reverts: string[];
  isUndone: boolean;
}

export function isAgents({ kind }: Checkpoint): boolean {
  return kind === 'edit' || kind === 'command';
}

export function pathsOf(changes: Change[]): string[] {
  return [...new Set(changes.flatMap(({ path, from }) => (from ? [from, path] : [path])))];
}

/** The files that some changes touch, as they first were and as they were left. */
export function statesOf(changes: Change[]): [before: Map<string, Version>, after: Map<string, Version>] {
  const [before, after] = [new Map<string, Version | undefined>(), new Map<string, Version | undefined>()];
  for (const change of changes) {
    const { path, from = path } = change;
    if (!before.has(from)) before.set(from, change.before);
    if (!before.has(path)) before.set(path, undefined);
    after.set(from, undefined).set(path, change.after);
  }
  const present = (files: typeof before) =>
    new Map([...files].flatMap(([path, one]) => (one ? [[path, one] as const] : [])));
  return [present(before), present(after)];
}
