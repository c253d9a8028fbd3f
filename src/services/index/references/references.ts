// Finds every place that refers to one definition, by putting each mention of its name to the resolver.
import path from 'node:path';
import { Failure } from '../../errors.ts';
import type { Sql } from '../../store/sql.ts';
import { PER_FILE } from '../database.ts';
import { type Expr, isKind } from '../facts/facts.ts';
import { readFacts } from '../facts/read-facts.ts';
import type { CodeNode } from '../graph/nodes.ts';
import { bindingsNamed, type Scope, type Unit, type Units } from '../resolve/units.ts';
import type { Slot } from '../resolve/values.ts';
import { unitsIn } from '../sync/resolution.ts';
import { collisionOf } from './collisions.ts';
import { isExports, type Meaning, type Mention, Mentions } from './mentions.ts';
import { hasMembers, Owners } from './owners.ts';
import { Trace } from './trace.ts';

export interface ReferenceQuery {
  /** Definitions of one name. The references are those of the first. */
  targets: CodeNode[];
  /** Every file that has the name. */
  sources: { file: string; text: string }[];
  newName: string;
}

export interface Reference extends Pick<Mention, 'start' | 'shorthand'> {
  file: string;
  /** A `quoted` one is a string that may name the definition, and `text` is any other in a string or comment. */
  standing: 'sure' | 'unsure' | 'quoted' | 'text';
}

export interface References {
  /** Whether the targets are one thing, as a method and its overrides are. */
  areOne: boolean;
  references: Reference[];
  /** The files that could not be parsed. */
  unread: string[];
  /** A place where the new name already means something. */
  collision?: { file: string; start: number };
}

interface Source {
  unit: Unit;
  mentions: Mention[];
  /** The mentions of the new name. */
  rivals: Mention[];
}

/** What the resolver makes of a mention. With no keys, it leads to nothing in the project. */
interface Finding {
  keys: string[];
  lost?: 'name' | 'member' | 'foreign member';
}

/** Methods of the standard collections, strings and streams. On an unknown receiver, such a name is no evidence. */
const STANDARD_METHOD = new RegExp(
  `^(${`get set add put has pop push append extend insert remove delete clear copy clone update items keys values entries
  size len length count index find contains includes join split strip trim replace format sort reverse map filter reduce
  slice next iter read write close open flush send then catch call apply bind test match parse run start error log string
  tostring equals each first last`.replace(/\s+/g, '|')})$`,
  'i',
);

export async function referencesTo(sql: Sql, root: string, query: ReferenceQuery): Promise<References> {
  const { targets, newName } = query;
  const { name } = targets[0] as CodeNode;
  const { units, sources } = await readSources(sql, root, query, name);
  const owners = new Owners(units, name);
  const homes = targets.map((target) => homeOf(target, units, owners));
  const { key, holder } = homes[0] as (typeof homes)[number];
  const family = owners.withOverrides(
    key,
    sources.map(({ unit }) => unit),
  );
  const found = sources.flatMap(({ unit, mentions }) =>
    mentions.map((mention) => ({ unit, mention, ...findingOf(mention.meaning, unit, owners) })),
  );

  const isMember = hasMembers(holder);
  const isRival = (scope: Scope) =>
    scope.kind !== 'function' &&
    hasMembers(scope) === isMember &&
    bindingsNamed(scope, name).some((binding) => !binding.alias && !family.has(owners.keyOf(scope, binding)));
  const isSole = !sources.some(({ unit }) => unit.scopes.some(isRival));
  const isAlsoForeign = STANDARD_METHOD.test(name) || found.some(({ lost }) => lost === 'foreign member');
  const usesIt = new Set(found.filter(({ keys }) => keys.some((one) => family.has(one))).map(({ unit }) => unit));
  const standingOf = ({ unit, mention: { meaning }, keys, lost }: (typeof found)[number]) => {
    const own = keys.filter((one) => family.has(one));
    if (own.length) return own.length === keys.length ? 'sure' : 'unsure';
    if (meaning.kind === 'text') return meaning.mayName ? 'quoted' : 'text';
    // A module's variable of the same name is often a wrapper that is meant to match.
    if (meaning.kind === 'binding' && meaning.holder === 0 && !isMember && usesIt.has(unit)) return 'unsure';
    if (lost === 'member') return isMember && isSole && !isAlsoForeign ? 'sure' : 'unsure';
    // A type that the resolver cannot follow looks foreign too.
    if (lost === 'foreign member' && !STANDARD_METHOD.test(name)) return 'unsure';
    if (lost !== 'name') return undefined;
    // Where names must be imported, one that is not is a built-in.
    const needsNoImport = unit.description.sharedNames && meaning.kind !== 'binding' && !isImported(unit, name);
    const isExample = meaning.kind === 'use' && meaning.isExample;
    return isSole && !isMember && (needsNoImport || isExample) ? 'sure' : 'unsure';
  };

  const judged = found.map((one) => ({ ...one, standing: standingOf(one) }) as const);
  const sure = judged.filter(({ standing }) => standing === 'sure');
  return {
    areOne: homes.every((home) => family.has(home.key)),
    references: judged.flatMap(({ unit, mention: { start, shorthand }, standing }) =>
      standing ? { file: unit.path, start, shorthand, standing } : [],
    ),
    unread: query.sources.map(({ file }) => file).filter((file) => !sources.some(({ unit }) => unit.path === file)),
    collision: collisionOf({ name, newName, sure, sources, isMember }, owners),
  };
}

/** The facts of these files are read afresh, so that they fit the very text that is to be changed. */
async function readSources(sql: Sql, root: string, { sources, newName }: ReferenceQuery, name: string) {
  const fresh = new Map<string, string>();
  const read: (Omit<Source, 'unit'> & { file: string })[] = [];
  for (const { file, text } of sources) {
    const { reader: trace, tree } = (await readFacts(file, text, Trace)) ?? {};
    if (!(trace instanceof Trace) || !tree) continue;
    const [mentions = [], rivals = []] = [name, newName].map((word) => new Mentions(trace, tree, word).all());
    // A key that keeps its name is no longer a second name for its value.
    for (const [node, index] of trace.opened) {
      if (node.type !== 'object' || isExports(node)) continue;
      for (const binding of trace.scopeAt(index).bindings) binding.alias = undefined;
    }
    fresh.set(file, JSON.stringify(trace.facts));
    read.push({ file, mentions, rivals });
  }
  const units = unitsIn(sql, path.basename(root), fresh);
  const indexed = read.flatMap(({ file, ...rest }): Source[] => {
    const unit = units.unit(file);
    return unit ? [{ unit, ...rest }] : [];
  });
  return { units, sources: indexed };
}

function homeOf({ id, file, name }: CodeNode, units: Units, owners: Owners): { key: string; holder?: Scope } {
  const symbol = (id % PER_FILE) - 1;
  const scopes = units.unit(file)?.scopes ?? [];
  const defined = scopes.find((scope) => scope.symbol === symbol && scope.name === name);
  if (defined) return { key: owners.keyOfDefinition(defined), holder: defined.outer };
  for (const holder of scopes) {
    const binding = bindingsNamed(holder, name).find((one) => one.symbol === symbol);
    if (binding) return { key: owners.keyOf(holder, binding), holder };
  }
  throw new Failure(`The definition of ${name} in ${file} could not be read.`);
}

function isImported(unit: Unit, name: string): boolean {
  return unit.scopes.some((scope) => bindingsNamed(scope, name).some((binding) => binding.alias));
}

function findingOf(meaning: Meaning, unit: Unit, owners: Owners): Finding {
  const scopeAt = (index: number) => unit.scopes[index] as Scope;
  switch (meaning.kind) {
    case 'key':
      return { keys: [] };
    case 'text':
      return { keys: meaning.documents === undefined ? [] : [owners.keyOfDefinition(scopeAt(meaning.documents))] };
    case 'definition':
      return { keys: [owners.keyOfDefinition(scopeAt(meaning.scope))] };
    case 'binding': {
      const holder = scopeAt(meaning.holder);
      const binding = holder.bindings[meaning.position];
      if (!binding?.alias) return { keys: binding ? [owners.keyOf(holder, binding)] : [] };
      const place = { scope: scopeAt(binding.scope ?? meaning.holder), at: binding.at - 1 };
      const slots = owners.ask(unit, (resolver) =>
        (['value', 'type'] as const).flatMap((use) => resolver.slots(binding.value, place, use)),
      );
      return findingFrom(slots, binding.name, owners);
    }
    case 'call': {
      const { site } = meaning;
      const slots = owners.ask(unit, (resolver) => {
        const place = { scope: scopeAt(site.scope), at: site.at };
        const called = resolver.calleeSlots(site, place).flat();
        return called.length ? called : resolver.slots(site.callee, place, 'type');
      });
      return findingFrom(slots, site.callee, owners);
    }
    case 'use': {
      const { expr, scope, at, use } = meaning;
      const ask = (as: typeof use) =>
        owners.ask(unit, (resolver) => resolver.slots(expr, { scope: scopeAt(scope), at }, as));
      const slots = ask(use);
      const isFound = slots.some((slot) => 'binding' in slot);
      return findingFrom(isFound ? slots : [...slots, ...ask(use === 'type' ? 'value' : 'type')], expr, owners);
    }
  }
}

function findingFrom(slots: Slot[], expr: Expr, owners: Owners): Finding {
  const keys = owners.keysOf(slots);
  // A module may have the name of a definition.
  const isModule = slots.some((slot) => 'value' in slot && slot.value.kind !== 'foreign');
  if (keys.length || isModule) return { keys };
  if (!isKind(expr, 'member')) return { keys, lost: 'name' };
  return { keys, lost: slots.length ? 'foreign member' : 'member' };
}
