// Whether a new name would mean something else where it is written, or would take over another's uses.
import { lastName } from '../facts/facts.ts';
import { lookUp } from '../resolve/names.ts';
import { bindingsNamed, type Scope, type Unit } from '../resolve/units.ts';
import { type Bound, definedBy, instance, type Place, type Slot } from '../resolve/values.ts';
import type { Meaning, Mention } from './mentions.ts';
import { hasMembers, type Owners } from './owners.ts';

interface Renaming {
  name: string;
  newName: string;
  sure: { unit: Unit; mention: Mention }[];
  /** With the mentions of the new name in each. */
  sources: { unit: Unit; rivals: Mention[] }[];
  isMember: boolean;
}

export function collisionOf({ name, newName, sure, sources, isMember }: Renaming, owners: Owners) {
  const inSight = (place: Place) =>
    (['value', 'call', 'type'] as const)
      .flatMap((use) => owners.ask(place.scope.unit, (resolver) => lookUp(resolver, newName, place, use)))
      .find(isBound);
  const inClass = (scope: Scope) =>
    owners
      .ask(scope.unit, (resolver) => resolver.members(instance(owners.whole(scope)), newName, 'value'))
      .find(isBound);

  const classes: Scope[] = [];
  const reached = new Set<Unit>();
  for (const { unit, mention } of sure) {
    const place = placeOf(mention.meaning, unit, name);
    if (!place) continue;
    const isDeclared = mention.meaning.kind === 'definition' || mention.meaning.kind === 'binding';
    const isOfClass = isDeclared && hasMembers(place.scope);
    if (isOfClass) classes.push(owners.whole(place.scope));
    else reached.add(unit);
    const taken = isOfClass ? inClass(place.scope) : inSight(place);
    if (taken) return spotOf(taken);
  }

  for (const { unit, rivals } of sources) {
    const heir = unit.scopes.find(
      (scope) =>
        hasMembers(scope) &&
        bindingsNamed(scope, newName).length > 0 &&
        owners.ancestry(scope).some((ancestor) => classes.includes(ancestor)),
    );
    if (heir) return { file: unit.path, start: heir.at };
    // A use of a built-in would come to mean the renamed definition.
    const captured = (isMember || !reached.has(unit) ? [] : rivals).find(({ meaning }) => {
      const place = meaning.kind === 'call' || meaning.kind === 'use' ? placeOf(meaning, unit, newName) : undefined;
      return place && !inSight(place);
    });
    if (captured) return { file: unit.path, start: captured.start };
  }
  return undefined;
}

/** Where a name is declared, or is looked up with nothing before it. */
function placeOf(meaning: Meaning, { scopes }: Unit, name: string): Place | undefined {
  const at = (scope: Scope | undefined, offset: number) => scope && { scope, at: offset };
  switch (meaning.kind) {
    case 'definition':
      return at(scopes[meaning.scope]?.outer, scopes[meaning.scope]?.at ?? 0);
    case 'binding':
      return at(scopes[meaning.holder], scopes[meaning.holder]?.bindings[meaning.position]?.at ?? 0);
    case 'call':
      return meaning.site.callee === name ? at(scopes[meaning.site.scope], meaning.site.at) : undefined;
    case 'use':
      return meaning.expr === name && !meaning.isExample ? at(scopes[meaning.scope], meaning.at) : undefined;
    case 'key':
    case 'text':
      return undefined;
  }
}

function isBound(slot: Slot): slot is Bound {
  return 'binding' in slot;
}

function spotOf({ binding, place }: Bound) {
  const { unit } = place.scope;
  const imported = binding.alias && unit.imports.find(({ what }) => lastName(what) === binding.name);
  const start =
    definedBy(binding, place.scope)?.at ?? (imported ? imported.at : Math.max(place.scope.at, binding.at - 1));
  return { file: unit.path, start };
}
