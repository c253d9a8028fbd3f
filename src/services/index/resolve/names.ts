// What a name stands for, by the scopes around it.
import { type Binding, isKind } from '../facts/facts.ts';
import { nameKey, namespaceKey, qualify, REST } from './keys.ts';
import type { Resolver } from './resolver.ts';
import { bindingsNamed, type Scope } from './units.ts';
import { type Bound, type Context, definedBy, foreign, type Place, type Slot, type Use } from './values.ts';

const END = Number.MAX_SAFE_INTEGER - 1;

export function lookUp(resolver: Resolver, name: string, place: Place, use: Use): Slot[] {
  const { implicitThis, classBodyIsScope } = place.scope.unit.description;
  let inClosure = false;
  for (let scope: Scope | undefined = place.scope; scope; scope = scope.outer) {
    const { kind } = scope;
    const isModule = kind === 'file' || kind === 'namespace';
    const inHeader = !isModule && place.at < scope.at;
    const isOpen = kind === 'function' || (kind === 'class' && classBodyIsScope && scope === place.scope);
    let slots: Slot[] = [];
    if (isModule) slots = inModule(resolver, scope, name, use, place.at, inClosure);
    else if (isOpen && !inHeader)
      slots = boundIn(scope, reaching(scope, name, use, place.at, inClosure), place.context);
    else if (use === 'type') slots = boundIn(scope, bindingsNamed(scope, name).filter(isTypeParameter), place.context);

    const hasThis = kind === 'class' || kind === 'extension' || scope.self;
    if (slots.length === 0 && implicitThis && hasThis && !inHeader) {
      const selves = resolver.values(['this'], { ...place, scope });
      slots = selves.flatMap((self) => resolver.members(self, name, use)).filter((slot) => 'binding' in slot);
    }
    if (slots.length === 0 && scope.opens) slots = opened(resolver, scope, name, use);
    if (slots.length) return slots;
    inClosure ||= kind === 'function';
  }
  // The first name of a fully qualified one.
  return place.scope.unit.scopes[0]?.qualified ? resolver.global(name, use) : [{ value: foreign(name) }];
}

/** A module's member, as another file sees it. */
export function exported(resolver: Resolver, scope: Scope, name: string, use: Use): Slot[] {
  const slots = inModule(resolver, scope, name, use, END, false);
  return slots.length || name === 'default' ? slots : opened(resolver, scope, name, use);
}

/** The bindings that files have published under a dotted name; or else the namespace of that name. */
export function published(resolver: Resolver, prefix: string, name: string, use: Use): Slot[] {
  const { family } = resolver.unit.description;
  const dottedName = qualify(prefix, name);
  const scopes = resolver.units.scopesKnownAs(nameKey(family, dottedName), resolver.unit.path);
  const slots = scopes.flatMap((scope) => {
    const bindings = bindingsNamed(scope, name).filter((binding) => !binding.hidden);
    return boundIn(scope, fitting(scope, bindings, use));
  });
  if (slots.length) {
    // Functions may be overloads of each other. Of anything else, the nearest is the one that is meant.
    const functions = slots.filter(({ binding, place }) => definedBy(binding, place.scope)?.kind === 'function');
    const definition = slots.find(({ binding, place }) => definedBy(binding, place.scope)?.kind === 'class');
    return functions.length && use === 'call' ? functions : [definition ?? (slots[0] as Slot)];
  }
  return resolver.units.isKnown(namespaceKey(family, dottedName))
    ? [{ value: { kind: 'namespace', name: dottedName } }]
    : [];
}

export function boundIn(scope: Scope, bindings: Binding[], context?: Context): Bound[] {
  return bindings.map((binding) => ({
    binding,
    place: { scope: scope.unit.scopes[binding.scope ?? -1] ?? scope, at: binding.at - 1, context },
  }));
}

/** Of the bindings of one name, those that suit its use. */
export function fitting(scope: Scope, bindings: Binding[], use: Use): Binding[] {
  const isApart = scope.unit.description.methodsApart && (scope.kind === 'class' || scope.kind === 'extension');
  const suited = bindings.filter((binding) => {
    const defined = definedBy(binding, scope);
    if (use === 'type') return defined ? defined.kind !== 'function' : binding.alias || isTypeParameter(binding);
    if (defined?.typeOnly) return false;
    return !isApart || (defined?.kind === 'function') === (use === 'call') || defined?.kind === 'class';
  });
  if (suited.length || use === 'call') return suited;
  // A variable may hold a class, and a method may be taken as a value.
  return bindings.filter((binding) =>
    use === 'type'
      ? !isKind(binding.value, 'instance') && !isKind(binding.value, 'parameter')
      : !definedBy(binding, scope)?.typeOnly,
  );
}

function isTypeParameter(binding: Binding): boolean {
  return isKind(binding.value, 'variable');
}

function inModule(resolver: Resolver, scope: Scope, name: string, use: Use, at: number, inClosure: boolean): Slot[] {
  const own = reaching(scope, name, use, at, inClosure);
  if (scope.qualified === undefined || own.some((binding) => binding.hidden)) return boundIn(scope, own);
  return published(resolver, scope.qualified, name, use);
}

/** The bindings of a name that may hold at an offset: back from there, to the first that is sure to have run. */
function reaching(scope: Scope, name: string, use: Use, at: number, inClosure: boolean): Binding[] {
  const all = bindingsNamed(scope, name);
  if (all.length === 0) return all;
  const holds = ({ block }: Binding) => !block || (block[0] <= at + 1 && at < block[1]);
  // In `let a = a()`, the second is still the outer one.
  const isDue = (binding: Binding) => binding.at <= at || inClosure || scope.kind !== 'function';
  const visible = fitting(scope, all, use).filter((binding) => !binding.local || (holds(binding) && isDue(binding)));
  if (visible.length < 2) return visible;

  const found: Binding[] = [];
  for (const binding of visible.toReversed()) {
    const hasRun = binding.at <= at;
    // A closure may run after later assignments.
    if (hasRun || (inClosure && !binding.local)) found.unshift(binding);
    const isHoisted = binding.alias || isKind(binding.value, 'scope');
    if (hasRun && holds(binding) && (binding.local || !isHoisted)) break;
  }
  // An import that a later definition replaces.
  const isReplaced =
    scope.unit.description.definesInOrder && found.some((one) => !one.block && isKind(one.value, 'scope'));
  if (isReplaced) return found.filter((binding) => !binding.alias);
  return found.length ? found : visible;
}

function opened(resolver: Resolver, scope: Scope, name: string, use: Use): Slot[] {
  const { opens } = scope;
  if (!opens) return [];
  const modules = resolver.memo.once(opens, resolver, () =>
    opens.flatMap((open) => resolver.values(open, { scope, at: END })).filter((value) => value.kind !== 'foreign'),
  );
  return resolver.memo.once(scope, resolver.token(use, name), () => {
    for (const module of modules) {
      const slots = resolver
        .members(module, name, use)
        .filter((slot) => 'binding' in slot || slot.value.kind !== 'foreign');
      if (slots.length) return slots;
    }
    return [];
  });
}

/** A namespace's member, which may also come from what its parts open for all. */
export function inNamespace(resolver: Resolver, namespace: string, name: string, use: Use): Slot[] {
  const slots = published(resolver, namespace, name, use);
  if (slots.length) return slots;
  const key = nameKey(resolver.unit.description.family, qualify(namespace, REST));
  return resolver.units.scopesKnownAs(key, resolver.unit.path).flatMap((scope) => opened(resolver, scope, name, use));
}
