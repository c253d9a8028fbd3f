// A class's members, with those that it inherits and those that other places add to it.
import { isKind } from '../facts/facts.ts';
import { extensionKey, nameKey, qualify, REST } from './keys.ts';
import { boundIn, fitting } from './names.ts';
import type { Resolver } from './resolver.ts';
import { bindingsNamed, type Scope } from './units.ts';
import {
  type Context,
  type Definition,
  definedBy,
  type Foreign,
  headerOf,
  type Instance,
  instance,
  type Slot,
  type Use,
  type Value,
} from './values.ts';

type Ancestor = Scope | Foreign;
const MAX_ANCESTORS = 40;

/** `skip` passes over the class itself, as `super` does. */
export function classMembers(resolver: Resolver, of: Instance | Definition, name: string, use: Use, skip = 0): Slot[] {
  const found: Slot[] = [];
  let outside: Foreign | undefined;
  for (const ancestor of lineage(resolver, of.scope).slice(skip)) {
    if (!('unit' in ancestor)) {
      outside ??= ancestor;
      continue;
    }
    const slots = partsWith(resolver, ancestor, name).flatMap((part) => {
      const bindings = fitting(part, bindingsNamed(part, name), use);
      const declared = bindings.filter((binding) => isKind(binding.value, 'instance'));
      const isMethod = bindings.some((binding) => definedBy(binding, part)?.kind === 'function');
      const context = bindings.length ? contextFor(resolver, of, ancestor, part) : undefined;
      return boundIn(part, declared.length && !isMethod ? declared : bindings, context);
    });
    found.push(...slots);
    // Where methods are overloaded, the one that fits a call may be further up.
    const goesOn = use === 'call' && ancestor.unit.description.implicitThis;
    const isPlaceholder = slots.every(({ binding }) => binding.value === null || isKind(binding.value, 'foreign'));
    if (!goesOn && !isPlaceholder) break;
  }
  if (found.length || !outside) return found;
  const inherited = resolver.bases(of.scope, contextFor(resolver, of, of.scope, of.scope));
  return resolver.members(inherited.find((base) => base.kind === 'foreign' && base.args.length) ?? outside, name, use);
}

/** A class and all that it inherits from, in the order of lookup. A shared base comes after all its heirs. */
export function lineage(resolver: Resolver, scope: Scope): Ancestor[] {
  if (!scope.bases && !scope.name) return [scope];
  const line = resolver.memo.once<Ancestor>(scope, lineage, () => {
    const above = resolver.bases(scope).flatMap((base): Ancestor[] => {
      if (base.kind === 'foreign') return /^(object|Generic|Protocol|ABC)$/.test(base.name) ? [] : [base];
      return 'scope' in base ? lineage(resolver, base.scope) : [];
    });
    const unique = above.filter((ancestor, index) => ancestor !== scope && above.lastIndexOf(ancestor) === index);
    return [scope, ...unique].slice(0, MAX_ANCESTORS);
  });
  return line.length ? line : [scope];
}

export function basesOf(resolver: Resolver, scope: Scope, context?: Context): Value[] {
  const parts = new Set([scope, ...partsWith(resolver, scope, REST)]);
  const bases = [...parts].flatMap((part) => {
    const place = part.kind === 'object' ? { scope: part, at: part.at, context } : headerOf(part, context);
    return (part.bases ?? []).flatMap((base) => resolver.types(base, place));
  });
  return bases.filter((base) => !('scope' in base) || base.scope !== scope);
}

/** An instance as one of its ancestors, with the type arguments that this gives it. */
export function upcast(resolver: Resolver, value: Instance, ancestor: Scope, depth = 0): Instance | undefined {
  if (value.scope === ancestor) return value;
  if (depth > 8 || !lineage(resolver, value.scope).includes(ancestor)) return undefined;
  for (const base of resolver.bases(value.scope, contextFor(resolver, value, value.scope, value.scope))) {
    const found = base.kind === 'instance' && upcast(resolver, base, ancestor, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** The scopes that make up a class and hold a name: its own, its other parts, and its extensions. */
function partsWith(resolver: Resolver, scope: Scope, name: string): Scope[] {
  const { units, unit } = resolver;
  const { description, path, scopes } = scope.unit;
  const own =
    scope.qualified === undefined
      ? twinsOf(scope)
      : units.scopesKnownAs(nameKey(description.family, qualify(scope.qualified, name)), unit.path);
  if (!scope.name || !description.extensionsWithin) return own;
  const candidates = units.scopesKnownAs(extensionKey(description, path, scopes[0] as Scope, scope.name, name), path);
  const extend = (part: Scope) => resolver.extended(part).some((target) => 'scope' in target && target.scope === scope);
  return candidates.length ? [...own, ...candidates.filter(extend)] : own;
}

/** In TypeScript, an interface or a namespace adds to the class or function of the same name beside it. */
function twinsOf(scope: Scope): Scope[] {
  const same = scope.name && scope.outer ? bindingsNamed(scope.outer, scope.name) : [];
  // A function's variables are not its members.
  const own = scope.kind === 'function' ? [] : [scope];
  if (same.length < 2) return own;
  const twins = same.flatMap((binding) => definedBy(binding, scope) ?? []);
  return [
    ...own,
    ...twins.filter((twin) => twin !== scope && (twin.kind === 'namespace' || twin.typeOnly || scope.typeOnly)),
  ];
}

/** The context in which a member of `part`, which belongs to `ancestor`, is read from a receiver. */
function contextFor(resolver: Resolver, receiver: Instance | Definition, ancestor: Scope, part: Scope): Context {
  const [context] = resolver.memo.once<Context>(part.bindings, receiver, () => [
    {
      self: receiver,
      typeArgument(name) {
        const position = part.typeParameters?.indexOf(name) ?? -1;
        const own = receiver.kind === 'instance' ? receiver : instance(receiver.scope);
        const seen = upcast(resolver, own, ancestor);
        const given = position < 0 ? undefined : seen?.args[position]?.();
        return given?.length ? given : (seen?.context ?? receiver.context)?.typeArgument(name);
      },
      argument: receiver.context?.argument,
    },
  ]);
  return context ?? { typeArgument: () => undefined };
}
