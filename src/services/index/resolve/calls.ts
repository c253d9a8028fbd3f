// Which function a call reaches, what it is handed, and what it gives back.
import { CALL_MEMBER, type CallSite, type Expr, type Parameter } from '../facts/facts.ts';
import { lineage, upcast } from './classes.ts';
import { callbackOf, elementOf, elementsOf, foreignResult } from './collections.ts';
import type { Resolver } from './resolver.ts';
import type { Scope } from './units.ts';
import {
  type Context,
  type Definition,
  foreign,
  headerOf,
  instance,
  type Lazy,
  type Place,
  type Value,
} from './values.ts';

const CONSTRUCTORS = ['constructor', '__init__', 'initialize', '__construct'];
const CALL_MEMBERS = [CALL_MEMBER, '__call__'];
const MAX_UNIFY_DEPTH = 4;

/** One call, seen in one context. */
export class Call {
  private readonly place: Place;

  constructor(
    private readonly resolver: Resolver,
    private readonly site: CallSite,
    from: Place,
  ) {
    this.place = { scope: from.scope.unit.scopes[site.scope] as Scope, at: site.at, context: from.context };
  }

  result(): Value[] {
    return this.callees().flatMap((callee) => {
      if (callee.kind === 'foreign') return foreignResult(callee, this.foreignArguments(), this.site.creates);
      if (callee.kind === 'instance' && this.site.creates) return [callee];
      if (callee.kind !== 'definition') return returnedBy(this.resolver, callee);
      if (callee.scope.kind === 'class' || (this.site.creates && callee.scope.ownThis && !callee.scope.returns)) {
        return [this.construct(callee)];
      }
      return returnedBy(this.resolver, { ...callee, context: this.contextOf(callee) });
    });
  }

  /** The declared type of the parameter that takes an argument. */
  expected(position: number | string): Value[] {
    return this.callees().flatMap((callee) => {
      if (callee.kind === 'foreign') return callbackOf(callee);
      if (callee.kind !== 'definition')
        return typeof position === 'number' ? parameterOf(this.resolver, callee, position) : [];
      const target = callee.scope.kind === 'class' ? this.constructorOf(callee) : callee;
      if (!target) return [];
      const { parameters = [] } = target.scope;
      const index = typeof position === 'number' ? position : parameters.findIndex(({ name }) => name === position);
      return parameterOf(this.resolver, { ...target, context: this.contextOf(target, callee.scope) }, index);
    });
  }

  /** The type that the callee proves of its first argument, if it is a type guard. */
  guarded(): Value[] {
    return this.callees().flatMap((callee) =>
      callee.kind === 'definition' ? this.resolver.types(callee.scope.guards ?? null, headerOf(callee.scope)) : [],
    );
  }

  /** Of the functions of one name, those that the arguments fit, the best first. */
  fitting(overloads: Scope[]): Scope[] {
    if (overloads.length < 2) return overloads;
    const count = (this.site.args?.length ?? 0) + (this.site.keywords?.length ?? 0);
    const byCount = overloads.filter(({ parameters = [] }) => {
      const required = parameters.filter(({ optional, rest }) => !optional && !rest).length;
      return count >= required && (count <= parameters.length || parameters.some(({ rest }) => rest));
    });
    if (byCount.length < 2) return byCount.length ? byCount : overloads;
    const scored = byCount.map((scope) => ({ scope, score: this.agreement(scope) }));
    return scored.sort((a, b) => b.score - a.score).map(({ scope }) => scope);
  }

  private callees(): Value[] {
    const { resolver, site, place } = this;
    return resolver.memo.once(
      site.callee === null || typeof site.callee === 'string' ? this.key() : site.callee,
      place.context ?? Call,
      () =>
        resolver
          .calleeSlots(site, place)
          .flatMap((slots) => this.chosen(slots.flatMap((slot) => resolver.valuesIn(slot)))),
    );
  }

  /** Something that is this site's alone, and is not the site, under which its result is kept. */
  private key(): object {
    return this.resolver.token(this.place.scope.unit.path, this.site.at);
  }

  private chosen(values: Value[]): Value[] {
    const callable = values.flatMap((value) => {
      const own = value.kind === 'instance' ? callMembers(this.resolver, value) : [];
      return own.length ? own : [value];
    });
    const functions = callable.filter(
      (value): value is Definition => value.kind === 'definition' && value.scope.kind === 'function',
    );
    const [best] = this.fitting(functions.map(({ scope }) => scope));
    return callable.filter((value) => !functions.includes(value as Definition) || (value as Definition).scope === best);
  }

  /** How many arguments are known to be of their parameter's class, less those known not to be. */
  private agreement(overload: Scope): number {
    let score = 0;
    for (const [position, { type, rest }] of (overload.parameters ?? []).entries()) {
      const given = this.resolver.values(this.site.args?.[position] ?? null, this.place)[0];
      const wanted = this.resolver.types(type ?? null, headerOf(overload));
      if (rest) score -= 0.5;
      if (!given || wanted.length === 0 || wanted.some(({ kind }) => kind === 'variable')) continue;
      score += wanted.some((one) => this.agrees(given, one)) ? 1 : -1;
    }
    return score;
  }

  private agrees(given: Value, wanted: Value): boolean {
    if (given.kind === 'foreign' && wanted.kind === 'foreign')
      return given.name === wanted.name || !given.name || !wanted.name;
    if (given.kind === 'instance' && wanted.kind === 'instance')
      return lineage(this.resolver, given.scope).includes(wanted.scope);
    return given.kind === 'definition' && (wanted.kind !== 'foreign' || wanted.args.length > 0);
  }

  private constructorOf(type: Definition): Definition | undefined {
    const slots = CONSTRUCTORS.flatMap((name) => this.resolver.members(instance(type.scope), name, 'call'));
    const found = this.chosen(slots.flatMap((slot) => this.resolver.valuesIn(slot)));
    return found.find((value) => value.kind === 'definition');
  }

  private construct(type: Definition): Value {
    const { memo } = this.resolver;
    const made = memo.lazy(() => {
      const init = type.scope.kind === 'class' ? this.constructorOf(type) : type;
      return [this.contextOf(init ?? type, type.scope)];
    });
    const args = (type.scope.typeParameters ?? []).map((name) => memo.lazy(() => made()[0]?.typeArgument(name) ?? []));
    return instance(type.scope, args, {
      typeArgument: () => undefined,
      argument: (...asked) => made()[0]?.argument?.(...asked),
    });
  }

  /** `generic` is what the call's type arguments belong to: the function, or the class that it constructs. */
  private contextOf(callee: Definition, generic = callee.scope): Context {
    const { resolver, site, place } = this;
    const given = (position: number, parameter?: Parameter): Expr =>
      site.args?.[position] ?? site.keywords?.find(([name]) => name === parameter?.name)?.[1] ?? null;
    const infer = (name: string) => {
      for (const [position, parameter] of (callee.scope.parameters ?? []).entries()) {
        const actual = resolver.memo.lazy(() => resolver.values(given(position, parameter), place));
        const found = unify(resolver, name, resolver.types(parameter.type ?? null, headerOf(callee.scope)), actual, 0);
        if (found.length) return found;
      }
      return [];
    };
    const context: Context = {
      self: callee.context?.self,
      typeArgument(name) {
        const position = generic.typeParameters?.indexOf(name) ?? -1;
        const explicit = site.typeArgs?.[position];
        if (explicit) return resolver.types(explicit, place);
        const outer = position < 0 ? callee.context?.typeArgument(name) : undefined;
        const found = outer ?? resolver.memo.once(resolver.token(site.at, name), context, () => infer(name));
        return found.length ? found : undefined;
      },
      argument(of, position) {
        if (of !== callee.scope) return callee.context?.argument?.(of, position);
        return resolver.values(given(position, of.parameters?.[position]), place);
      },
    };
    return context;
  }

  private foreignArguments() {
    const { resolver, site, place } = this;
    const values = (site.args ?? []).map((arg) => resolver.memo.lazy(() => resolver.values(arg, place)));
    return {
      values,
      lazy: (work: Lazy) => resolver.memo.lazy(work),
      types: (site.typeArgs ?? []).map((type) => resolver.memo.lazy(() => resolver.types(type, place))),
      resultOf: (position: number) =>
        (values[position]?.() ?? []).flatMap((callable) => returnedBy(resolver, callable)),
    };
  }
}

function callMembers(resolver: Resolver, value: Value): Value[] {
  const slots = CALL_MEMBERS.flatMap((name) => resolver.members(value, name, 'call'));
  return slots.flatMap((slot) => resolver.valuesIn(slot)).filter(({ kind }) => kind === 'definition');
}

/** What calling a value gives, where nothing more is known of the call. */
export function returnedBy(resolver: Resolver, callee: Value): Value[] {
  if (callee.kind === 'signature') return callee.returns();
  if (callee.kind === 'variable') return callee.bound().flatMap((bound) => returnedBy(resolver, bound));
  if (callee.kind === 'instance')
    return callMembers(resolver, callee).flatMap((member) => returnedBy(resolver, member));
  if (callee.kind !== 'definition') return [];
  const { scope, context } = callee;
  if (scope.kind === 'class') return [instance(scope)];
  if (scope.returns) return resolver.types(scope.returns, headerOf(scope, context));
  const { results = [] } = scope;
  const inferred = () =>
    resolver.memo.once(results, context ?? resolver, () =>
      results.flatMap((value) => resolver.values(value, { scope, at: scope.at, context })),
    );
  return scope.isAsync ? [foreign('Promise', inferred)] : inferred();
}

/** The declared type of a callable's parameter. */
export function parameterOf(resolver: Resolver, callee: Value, position: number): Value[] {
  if (callee.kind === 'signature') return callee.parameters[position]?.() ?? [];
  // A type such as `Consumer<T>` or `Action<T>`.
  if (callee.kind === 'foreign') return callee.args[position]?.() ?? [];
  if (callee.kind === 'instance')
    return callMembers(resolver, callee).flatMap((member) => parameterOf(resolver, member, position));
  if (callee.kind !== 'definition') return [];
  const { parameters = [] } = callee.scope;
  const parameter = parameters[position] ?? parameters.find(({ rest }) => rest);
  return resolver.types(parameter?.type ?? null, headerOf(callee.scope, callee.context));
}

/** What a type variable must be, for an argument to have its parameter's type. */
function unify(resolver: Resolver, name: string, patterns: Value[], actual: () => Value[], depth: number): Value[] {
  if (depth > MAX_UNIFY_DEPTH) return [];
  const deeper = (inner: Value[], given: () => Value[]) => unify(resolver, name, inner, given, depth + 1);
  for (const pattern of patterns.toSorted((a, b) => Number(a.kind === 'variable') - Number(b.kind === 'variable'))) {
    let found: Value[] = [];
    if (pattern.kind === 'variable') {
      if (pattern.name === name) found = actual();
    } else if (pattern.kind === 'foreign') {
      found = deeper(elementOf(pattern), () => elementsOf(actual()));
    } else if (pattern.kind === 'instance' && pattern.args.length) {
      const seen = () =>
        actual().flatMap((value) => (value.kind === 'instance' && upcast(resolver, value, pattern.scope)) || []);
      found = pattern.args.flatMap((arg, index) =>
        deeper(arg(), () => seen().flatMap((value) => value.args[index]?.() ?? [])),
      );
    } else {
      found = deeper(returnedBy(resolver, pattern), () => actual().flatMap((value) => returnedBy(resolver, value)));
    }
    if (found.length) return found;
  }
  return [];
}
