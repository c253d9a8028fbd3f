// Every change to a project's facts and preferences.
import { Failure } from '../errors.ts';
import { stripControls } from '../text/safe-text.ts';
import type { Audit, Change } from './audit.ts';
import { isSimple, type Statement, statementOf } from './language/statement.ts';
import { wordsIn } from './language/terms.ts';
import { entityTerm, type NewRow, type Row, type Shelf } from './shelf.ts';

export interface NewFact {
  text: string;
  kind?: 'fact' | 'preference';
  source: 'user' | 'agent' | 'proposal';
  since?: number;
  /** The id of the fact of which this is the new value. */
  replaces?: number;
}

export interface Stored {
  fact: Row;
  replaced?: Row;
  /** It was there already. */
  isKnown?: boolean;
}

const MAX_LENGTH = { fact: 1000, preference: 200 };
/** They are in every prompt. */
const MAX_PREFERENCES = 20;
const CANDIDATES = 50;
const CREDENTIALS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(sk|glpat|tvly|xox[abp])-[\w-]{20,}/,
  /\b(gh[pousr]|github_pat|[sr]k_live|npm|hf)_(\w*_)?[A-Za-z\d]{20,}/,
  /\b(AKIA[A-Z\d]{16}|AIza[\w-]{30,})/,
  /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\./,
  // A password in an address, unless a variable or a placeholder stands for it.
  /:\/\/[^\s/:@]+:(?![$<*{]|(pass|password|pwd|secret)@)[^\s/@?]+@/i,
];
const ALIAS_SLOT = 'alias ';

export class Facts {
  constructor(
    private readonly shelf: Shelf,
    private readonly audit: Audit,
    /** Called in the transaction of each change to a fact. */
    private readonly onChange: (thread: number) => void,
  ) {}

  /** A fact or preference, as a person may write its id. */
  find(id: string | number): Row {
    const row = this.shelf.get(Number(String(id).replace(/^#/, '')) || 0);
    if (row?.kind === 'fact' || row?.kind === 'preference') return row;
    throw new Failure(`This project has no fact "${id}". List them with: oaw memory list`);
  }

  add({ text: given, kind = 'fact', source, since, replaces }: NewFact): Stored {
    const text = checked(given, kind);
    if (since !== undefined && since > Date.now()) throw new Failure('A fact cannot begin in the future.');
    return this.shelf.sql.write(() => {
      const statement = this.read(text);
      const named = replaces === undefined ? undefined : this.find(replaces);
      if (named && named.kind !== kind) throw new Failure(`#${named.id} is a ${named.kind}.`);
      const peers = kind === 'fact' ? this.holdingAll(statement.terms) : this.shelf.current(kind);
      const known = peers.find((row) => isSameText(row.text, text));
      if (known && !named && since === undefined) return { fact: known, isKnown: true };
      if (kind === 'preference' && !named && peers.length >= MAX_PREFERENCES)
        throw new Failure(`There can be ${MAX_PREFERENCES} preferences. Remove one, or store this as a fact.`);
      const earlier = named ?? known ?? (kind === 'fact' ? this.replacedBy(statement) : undefined);
      const fact = this.put({ kind, text, source, since, thread: earlier?.thread }, statement);
      const replaced = earlier && earlier.since <= fact.since ? earlier : undefined;
      this.record(replaced ? 'supersede' : 'add', fact, replaced);
      return { fact, replaced };
    });
  }

  /** A correction: the new text has held for as long as the old was thought to. */
  edit(id: string | number, given: string): Row {
    return this.shelf.sql.write(() => {
      const old = this.find(id);
      const text = checked(given, old.kind as 'fact' | 'preference');
      if (text === old.text) return old;
      const fact = this.put(
        { kind: old.kind, text, source: 'user', since: old.since, thread: old.thread },
        this.read(text),
      );
      this.record('edit', fact, old);
      return fact;
    });
  }

  /** The value that holds goes with its history, so that no outdated one returns. */
  remove(id: string | number): Row {
    return this.shelf.sql.write(() => {
      const fact = this.find(id);
      const isCurrent = this.shelf.valueAt(fact)?.id === fact.id;
      for (const row of isCurrent ? this.shelf.thread(fact) : [fact]) {
        this.shelf.delete(row);
        this.record('remove', row);
      }
      return fact;
    });
  }

  /** As if it had never been stored. Gives the value that then holds again, if any. */
  takeBack(id: number): Row | undefined {
    return this.shelf.sql.write(() => {
      const fact = this.find(id);
      this.shelf.delete(fact);
      this.record('take_back', fact);
      return this.shelf.valueAt(fact);
    });
  }

  /** Keeps a sentence for review, where nothing recalls it. False if it is not new, or no fact. */
  propose(given: string, conversation: string): boolean {
    const text = tidied(given);
    const peers = [...this.holdingAll(this.read(text).terms), ...this.shelf.current('proposal')];
    if (problemWith(text, 'fact') || peers.some((row) => isSameText(row.text, text))) return false;
    this.shelf.insert({ kind: 'proposal', text, source: 'proposal', conversation });
    return true;
  }

  /** Takes a proposal off the queue. Accepted, it becomes a fact, in its own words or in others. */
  review(id: string | number, isAccepted: boolean, text?: string): Stored | undefined {
    return this.shelf.sql.write(() => {
      const proposal = this.shelf.get(Number(String(id).replace(/^#/, '')) || 0);
      if (proposal?.kind !== 'proposal') throw new Failure(`No proposal "${id}" is waiting. See: oaw memory review`);
      this.shelf.delete(proposal);
      return isAccepted ? this.add({ text: text ?? proposal.text, source: 'proposal' }) : undefined;
    });
  }

  /** The key of the entity of which a fact has made this one an alias; else the same key. */
  readonly resolve = (key: string): string => {
    const [alias] = this.shelf.select('slot = ? ORDER BY id DESC LIMIT 1', ALIAS_SLOT + key);
    return (alias && this.isCurrent(alias) && alias.entities.find((one) => one.key !== key)?.key) || key;
  };

  private read(text: string): Statement {
    const statement = statementOf(text, this.resolve);
    if (!statement.isAlias) return statement;
    // The name that facts use already stays the main one.
    const [first, second] = statement.entities.map(({ key }) => key) as [string, string];
    const uses = (key: string) => this.shelf.frequency('facts', entityTerm(key));
    return { ...statement, isSingle: false, slot: ALIAS_SLOT + (uses(second) > uses(first) ? first : second) };
  }

  private put(row: NewRow, { terms, entities, slot }: Statement): Row {
    return this.shelf.insert({ ...row, terms, entities, slot: row.kind === 'fact' ? (slot ?? null) : null });
  }

  private record(change: Change, fact: Row, replaced?: Row): void {
    if (fact.kind === 'fact') this.onChange(fact.thread);
    this.audit.add(change, fact, replaced?.id);
  }

  /** Where that is in doubt there is none: two facts that disagree do less harm than a true one that is hidden. */
  private replacedBy({ slot, isSingle, subject, ended, isMove }: Statement): Row | undefined {
    const rivals = isSingle ? this.shelf.select(`slot = ? ORDER BY id DESC LIMIT ${CANDIDATES}`, slot) : [];
    const current = rivals.filter((row) => this.isCurrent(row));
    if (current.length || !subject) return sole(current);
    const moved = isMove ? this.holdingAll([entityTerm(subject)]).filter((row) => row.slot) : [];
    const isOfSubject = ({ text }: Row) => isSimple(text) && statementOf(text, this.resolve).subject === subject;
    return sole((ended.length ? this.holdingAll(ended) : moved).filter(isOfSubject));
  }

  /** The facts that hold, and that have each of some terms. */
  private holdingAll(terms: string[]): Row[] {
    const frequency = (term: string) => this.shelf.frequency('facts', term, CANDIDATES);
    const [rarest] = terms.map((term) => ({ term, rows: frequency(term) })).sort((a, b) => a.rows - b.rows);
    const rows = rarest
      ? this.shelf.holding('facts', rarest.term, CANDIDATES).flatMap((id) => this.shelf.get(id) ?? [])
      : [];
    const hasAll = (row: Row) => terms.every((term) => term === rarest?.term || row.terms.includes(term));
    return rows.filter((row) => row.kind === 'fact' && hasAll(row) && this.isCurrent(row));
  }

  private isCurrent(row: Row): boolean {
    return this.shelf.valueAt(row)?.id === row.id;
  }
}

function sole(rows: Row[]): Row | undefined {
  return rows.length === 1 ? rows[0] : undefined;
}

function tidied(text: string): string {
  return stripControls(text.replace(/\s+/g, ' ')).trim();
}

function problemWith(text: string, kind: 'fact' | 'preference'): string | undefined {
  if (text.length > MAX_LENGTH[kind]) return `A ${kind} can have ${MAX_LENGTH[kind]} characters. Split it.`;
  if (wordsIn(text).length === 0) return `The ${kind} is empty.`;
  return CREDENTIALS.some((form) => form.test(text))
    ? 'That holds a key or token, which would be put into prompts. Say where it is kept.'
    : undefined;
}

function checked(given: string, kind: 'fact' | 'preference'): string {
  const text = tidied(given);
  const problem = problemWith(text, kind);
  if (problem) throw new Failure(problem);
  return text;
}

/** But for the case of plain words, and punctuation. Endings and signs count: user is not users, nor -v -V, nor < >. */
function isSameText(a: string, b: string): boolean {
  const spelling = (word: string) => (/^\p{L}{2,}$/u.test(word) ? word.toLowerCase() : word);
  const plain = (text: string) =>
    [...wordsIn(text).map((word) => spelling(word.text)), text.replace(/[^<>=!*~^/\p{Sc}-]/gu, '')].join(' ');
  return plain(a) === plain(b);
}
