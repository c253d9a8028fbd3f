// Tells the definitions of one name apart by what owns each, and finds those that must keep the same name.
import type { Binding } from '../facts/facts.ts';
import { lineage } from '../resolve/classes.ts';
import { Resolver } from '../resolve/resolver.ts';
import { bindingsNamed, type Scope, type Unit, type Units } from '../resolve/units.ts';
import { type Bound, definedBy, instance, type Slot, type Value } from '../resolve/values.ts';

const HAS_MEMBERS = /^(class|extension|object)$/;

export function hasMembers(scope: Scope | undefined): boolean {
  return HAS_MEMBERS.test(scope?.kind ?? '');
}

function scopesOf(values: Value[]): Scope[] {
  return values.flatMap((value) => ('scope' in value ? value.scope : []));
}

/** A key is the same for a function's overloads and prototypes, and for a class and its constructors. */
export class Owners {
  private readonly resolvers = new Map<Unit, Resolver>();

  constructor(
    private readonly units: Units,
    private readonly name: string,
  ) {}

  /** Asks the resolver on behalf of a file. */
  ask<Item>(unit: Unit, question: (resolver: Resolver) => Item[]): Item[] {
    const resolver = this.resolvers.get(unit) ?? new Resolver(this.units, unit);
    this.resolvers.set(unit, resolver);
    return resolver.memo.attempt(() => question(resolver));
  }

  keyOfDefinition(scope: Scope): string {
    const holder = scope.outer ?? scope;
    const binding = bindingsNamed(holder, this.name).find((one) => definedBy(one, holder) === scope);
    return this.keyOf(
      holder,
      binding ?? { name: this.name, value: ['scope', scope.unit.scopes.indexOf(scope)], at: 0 },
    );
  }

  keyOfSlot({ binding, place }: Bound): string {
    const holds = (scope: Scope) => bindingsNamed(scope, binding.name).includes(binding);
    return this.keyOf(holds(place.scope) ? place.scope : (place.scope.unit.scopes.find(holds) ?? place.scope), binding);
  }

  keysOf(slots: Slot[]): string[] {
    return slots.flatMap((slot) => ('binding' in slot ? this.keyOfSlot(slot) : []));
  }

  keyOf(part: Scope, binding: Binding): string {
    const holder = this.whole(part);
    const { description, path, scopes } = holder.unit;
    const kind = definedBy(binding, part)?.kind;
    const isConstructor = holder.kind === 'class' && holder.name === this.name && description.implicitThis;
    if (isConstructor && kind === 'function') return this.keyOfDefinition(holder);
    const isShared = holder.qualified !== undefined && (!binding.hidden || hasMembers(holder));
    const owner = isShared ? holder.qualified : `${path}#${scopes.indexOf(holder)}`;
    const isField = description.methodsApart && hasMembers(holder) && kind !== 'function';
    const block = binding.local ? binding.block : undefined;
    return JSON.stringify([owner, binding.name, Boolean(isField), kind === 'namespace', block]);
  }

  /** A method's key, with those of the methods that it overrides or that override it. */
  withOverrides(key: string, units: Unit[]): Set<string> {
    const scopes = units.flatMap((unit) => unit.scopes.filter(hasMembers));
    const holders = scopes.filter((scope) => bindingsNamed(scope, this.name).length);
    const keysIn = (classes: Scope[]) =>
      holders
        .filter((holder) => classes.includes(this.whole(holder)))
        .flatMap((holder) => this.methodsIn(holder).map((binding) => this.keyOf(holder, binding)));
    const groups = scopes.map((scope) => keysIn([...this.ancestry(scope), ...this.interfacesOf(scope, holders)]));
    const family = new Set([key]);
    // A set's iterator goes on to what is added meanwhile.
    for (const member of family) {
      for (const other of groups.filter((group) => group.includes(member)).flat()) family.add(other);
    }
    return family;
  }

  /** A class, with all that it inherits from or is declared to be. */
  ancestry(scope: Scope): Scope[] {
    const { unit, outer, expected, at } = scope;
    return this.ask(unit, (resolver) => {
      const declared = expected && outer ? resolver.values(expected, { scope: outer, at }) : [];
      const classes = [this.whole(scope), ...scopesOf([...resolver.bases(scope), ...declared])];
      return classes.flatMap((one) => lineage(resolver, one).filter((ancestor) => 'unit' in ancestor));
    });
  }

  /** The class that an extension adds to. */
  whole(scope: Scope): Scope {
    if (scope.kind !== 'extension') return scope;
    return scopesOf(this.ask(scope.unit, (resolver) => resolver.extended(scope)))[0] ?? scope;
  }

  private methodsIn(holder: Scope): Binding[] {
    const bindings = bindingsNamed(holder, this.name).filter((binding) => !binding.alias);
    if (!holder.unit.description.methodsApart) return bindings;
    return bindings.filter((binding) => definedBy(binding, holder)?.kind === 'function');
  }

  /** A Go type implements every interface whose methods it has, without saying so. */
  private interfacesOf(scope: Scope, holders: Scope[]): Scope[] {
    if (scope.unit.description.family !== 'go' || !holders.includes(scope)) return [];
    const type = instance(this.whole(scope));
    const has = ({ name }: Binding) =>
      this.ask(scope.unit, (resolver) => resolver.members(type, name, 'call')).some((slot) => 'binding' in slot);
    return holders.filter((holder) => {
      const methods = holder.bindings.filter((binding) => definedBy(binding, holder)?.kind === 'function');
      return holder.kind === 'class' && methods.length > 0 && methods.every(has);
    });
  }
}
