// Reads an expression as a type, and gives the values that are of it.
import { type Expr, isKind, lastName } from '../facts/facts.ts';
import type { Resolver } from './resolver.ts';
import type { Scope } from './units.ts';
import {
  type Context,
  distinct,
  foreign,
  headerOf,
  instance,
  type Lazy,
  type Place,
  type Slot,
  type Value,
} from './values.ts';

/** Types whose members are those of their first argument. */
const WRAPPER = new RegExp(
  `^(${[
    'Readonly|Partial|Required|NonNullable|Omit|Pick|Exclude|Extract|NoInfer|Awaited|DeepReadonly',
    'ClassVar|Final|Annotated|NotRequired|InitVar|Nullable',
    'Box|Rc|Arc|Pin|Cow|Ref|RefMut|MutexGuard|shared_ptr|unique_ptr',
  ].join('|')})$`,
);
const UNKNOWN = /^(any|Any|mixed|dynamic)$/;

export function typesOf(resolver: Resolver, expr: Expr, place: Place, args: Lazy[]): Value[] {
  if (expr === null) return [];
  const lazily = (part: Expr) => resolver.memo.lazy(() => resolver.types(part, place));
  if (typeof expr === 'string' || expr[0] === 'member' || expr[0] === 'global' || expr[0] === 'first') {
    return distinct(
      resolver.slots(expr, place, 'type').flatMap((slot) => typesIn(resolver, slot, lastName(expr), args)),
    );
  }
  switch (expr[0]) {
    case 'subscript':
      return resolver.types(expr[1], place, expr[2].map(lazily));
    case 'either':
      return distinct(expr[1].flatMap((part) => resolver.types(part, place, args)));
    case 'list':
    case 'tuple':
    case 'map':
      return [foreign(expr[0], ...expr[1].map(lazily))];
    case 'signature':
      return [{ kind: 'signature', parameters: expr[1].map(lazily), returns: lazily(expr[2]) }];
    case 'variable':
      return place.context?.typeArgument(expr[1]) ?? [{ kind: 'variable', name: expr[1], bound: lazily(expr[2]) }];
    case 'scope':
      return typeDefinedBy(resolver, place.scope.unit.scopes[expr[1]] as Scope, place, args);
    case 'typeof':
      return resolver.values(expr[1], place);
    case 'instance':
      return [];
    default:
      // A class that some code works out.
      return resolver.values(expr, place).map((value) => made(value, args));
  }
}

function made(value: Value, args: Lazy[] = []): Value {
  return value.kind === 'definition' && value.scope.kind === 'class' ? instance(value.scope, args) : value;
}

function typesIn(resolver: Resolver, slot: Slot, name = '', args: Lazy[]): Value[] {
  if ('value' in slot) return slot.value.kind === 'foreign' ? foreignType(resolver, slot.value.name || name, args) : [];
  const { binding, place } = slot;
  if (isKind(binding.value, 'scope') || isKind(binding.value, 'variable'))
    return resolver.types(binding.value, place, args);
  return resolver.memo.once(binding, args.length ? args : (place.context ?? typesIn), () =>
    resolver.types(binding.value, place, args),
  );
}

function typeDefinedBy(resolver: Resolver, scope: Scope, place: Place, args: Lazy[]): Value[] {
  // A type without a name may use the type parameters around it.
  if (scope.kind === 'class') return [instance(scope, args, scope.name ? undefined : place.context)];
  if (scope.ownThis && /^[A-Z]/.test(scope.name ?? '')) return [instance(scope)];
  if (scope.kind !== 'alias') return scope.kind === 'namespace' ? [] : [{ kind: 'definition', scope }];
  const context: Context | undefined = args.length
    ? { typeArgument: (name) => args[scope.typeParameters?.indexOf(name) ?? -1]?.() }
    : place.context;
  return resolver.memo.once(scope, context ?? typeDefinedBy, () =>
    resolver.types(scope.target ?? null, headerOf(scope, context)),
  );
}

function foreignType(resolver: Resolver, name: string, args: Lazy[]): Value[] {
  const [first, second] = args;
  if (UNKNOWN.test(name)) return [];
  if (!first) return [foreign(name)];
  const isOptional = name === 'Optional' && resolver.unit.description.family === 'python';
  if (WRAPPER.test(name) || isOptional) return first();
  if (name === 'Union') return args.flatMap((arg) => arg());
  if (name === 'ReturnType') return first().flatMap((callable) => resolver.returned(callable));
  if (name === 'InstanceType') return first().map((value) => made(value));
  if (name === 'Callable' && second) {
    const [list] = first();
    return [{ kind: 'signature', parameters: list?.kind === 'foreign' ? list.args : [], returns: second }];
  }
  if (/^([Tt]ype|Class)$/.test(name) && first().length) {
    return first().map((value) =>
      value.kind === 'instance'
        ? { kind: 'definition', scope: value.scope }
        : { kind: 'signature', parameters: [], returns: first },
    );
  }
  return [foreign(name, ...args)];
}
