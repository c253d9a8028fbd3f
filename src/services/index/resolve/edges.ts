// The edges that start in one file.
import { type CallSite, type Expr, type Import, isKind, lastName } from '../facts/facts.ts';
import { Call } from './calls.ts';
import { Resolver } from './resolver.ts';
import { nearness, type Scope, type Unit, type Units } from './units.ts';
import { type Bound, definedBy, type Place, type Slot, type Value } from './values.ts';

export interface ResolvedEdge {
  kind: 'calls' | 'imports' | 'extends';
  /** The position, among its file's symbols, of the one that it starts in. */
  symbol?: number;
  line: number;
  /** With no target, it is a call whose receiver could not be worked out, and only its name is known. */
  target?: { file: number; symbol?: number };
  name?: string;
  certain: boolean;
}

type Target = Pick<ResolvedEdge, 'target' | 'certain' | 'name'>;

/** With more possible targets than this, none is sure. */
const MAX_CERTAIN_TARGETS = 4;

export function edgesOf(units: Units, unit: Unit): ResolvedEdge[] {
  const resolver = new Resolver(units, unit);
  const edges = new Map<string, ResolvedEdge>();
  const add = (kind: ResolvedEdge['kind'], symbol: number | undefined, line: number, find: () => Target[]) => {
    for (const { target, name, certain } of resolver.memo.attempt(find)) {
      const key = `${kind} ${kind === 'imports' ? 0 : line} ${target?.file} ${target?.symbol} ${name}`;
      const isInward = kind === 'imports' && target?.file === unit.id;
      if (!isInward && !edges.has(key)) edges.set(key, { kind, symbol, line, target, name, certain });
    }
  };

  for (const one of unit.imports) add('imports', undefined, one.line, () => imported(resolver, one));
  for (const scope of unit.scopes.filter(({ bases, kind }) => bases?.length && kind !== 'object')) {
    const [heir] =
      scope.kind === 'extension' ? resolver.memo.attempt(() => resolver.extended(scope)).flatMap(scopeOf) : [scope];
    const bases = () => (scope.bases ?? []).flatMap((base) => resolver.types(base, { scope, at: scope.at - 1 }));
    if (heir?.symbol === undefined) continue;
    const symbol = heir.unit === unit ? heir.symbol : undefined;
    add('extends', symbol, scope.line ?? 0, () =>
      bases()
        .flatMap(scopeOf)
        .filter((base) => base !== heir)
        .flatMap((base) => aimAt(base)),
    );
  }
  for (const site of unit.sites) add('calls', site.symbol, site.line, () => called(resolver, site));
  return [...edges.values()];
}

function scopeOf(value: Value): Scope[] {
  return 'scope' in value ? [value.scope] : [];
}

function aimAt({ unit, symbol }: Scope, certain = true): Target[] {
  return symbol === undefined ? [] : [{ target: { file: unit.id, symbol }, certain }];
}

function isBound(slot: Slot): slot is Bound {
  return 'binding' in slot;
}

function imported(resolver: Resolver, { what, scope, at }: Import): Target[] {
  const { units, unit } = resolver;
  const place: Place = { scope: unit.scopes[scope] as Scope, at };
  if (isKind(what, 'module')) {
    const module = units.module(unit, String(what[1]));
    const files = module && ('file' in module ? [module.file] : module.files);
    return (files ?? []).map((file) => ({ target: { file: units.idOf(file) as number }, certain: true }));
  }
  const slots = isKind(what, 'instance')
    ? namesIn(what[1] as Expr).flatMap((name) => resolver.slots(name, place, 'type'))
    : [resolver.slots(what, place, 'value'), resolver.slots(what, place, 'type')].flat();
  return slots.flatMap((slot): Target[] => {
    if (isBound(slot))
      return [{ target: { file: slot.place.scope.unit.id, symbol: slot.binding.symbol }, certain: true }];
    return scopeOf(slot.value).map((module) => ({ target: { file: module.unit.id }, certain: true }));
  });
}

/** The names that a type is made of. */
function namesIn(type: Expr): Expr[] {
  if (type === null || typeof type === 'string' || type[0] === 'member' || type[0] === 'global') return [type];
  if (type[0] === 'subscript') return [type[1], ...type[2]].flatMap(namesIn);
  const hasParts = type[0] === 'either' || type[0] === 'list' || type[0] === 'tuple' || type[0] === 'map';
  return hasParts ? type[1].flatMap(namesIn) : [];
}

function called(resolver: Resolver, site: CallSite): Target[] {
  if (isKind(site.callee, 'super')) return [];
  const place: Place = { scope: resolver.unit.scopes[site.scope] as Scope, at: site.at };
  const call = new Call(resolver, site, place);
  const groups = resolver.calleeSlots(site, place);
  const targets = groups.flatMap((slots) => reached(resolver, call, slots));
  const isChoice = targets.length > MAX_CERTAIN_TARGETS || isKind(site.callee, 'either');
  if (isChoice) return targets.map((target) => ({ ...target, certain: false }));
  if (targets.length) return targets;
  const isUnknown = isKind(site.callee, 'member') && groups.every((slots) => slots.length === 0);
  return isUnknown ? [{ name: lastName(site.callee), certain: false }] : [];
}

/** What the slots of one receiver's member, or of one plain name, lead to. */
function reached(resolver: Resolver, call: Call, slots: Slot[]): Target[] {
  const bound = slots.filter(isBound);
  const defined = bound.flatMap(({ binding, place }) => definedBy(binding, place.scope) ?? []);
  const callable = defined.filter(({ kind, isGetter }) => (kind === 'function' && !isGetter) || kind === 'class');
  if (callable.length) {
    const hasBody = (scope: Scope) => scope.symbol !== undefined;
    const fitting = call.fitting(callable).filter(hasBody);
    const [best, second] = fitting.length ? fitting : callable.filter(hasBody);
    return best ? aimAt(best, !second || !isRival(best, second, resolver.unit.path)) : [];
  }

  // A variable is called. What it holds may be replaced, and so may the variable itself where any module can bind it.
  const variables = bound.filter(({ binding }) => binding.symbol !== undefined && !isKind(binding.value, 'scope'));
  const held = slots.flatMap((slot) => resolver.valuesIn(slot)).filter(({ kind }) => kind === 'definition');
  return [
    ...variables.slice(-1).map(({ binding, place }) => ({
      target: { file: place.scope.unit.id, symbol: binding.symbol },
      certain: binding.local === true,
    })),
    ...held.flatMap(scopeOf).flatMap((scope) => aimAt(scope, false)),
  ];
}

/** Two functions of one name and shape that are equally near, as in C files for two platforms. */
function isRival(best: Scope, other: Scope, from: string): boolean {
  const areFree = [best, other].every(({ outer }) => outer?.kind === 'file' || outer?.kind === 'namespace');
  return areFree && best.unit !== other.unit && nearness(best.unit.path, from) === nearness(other.unit.path, from);
}
