// Works out what expressions may be, on behalf of one file. Nothing is carried from one file to the next, so a result
// depends on what it read and never on the order in which files were resolved.
import { type CallSite, type Expr, INDEX_MEMBER, isKind } from '../facts/facts.ts';
import { Call, parameterOf, returnedBy } from './calls.ts';
import { basesOf, classMembers, lineage } from './classes.ts';
import { awaited, elementOf, elementsOf, fieldOf, itemOf, iterated, UNWRAPS } from './collections.ts';
import { Memo } from './memo.ts';
import { exported, inNamespace, lookUp, published } from './names.ts';
import { typesOf } from './types.ts';
import type { Scope, Unit, Units } from './units.ts';
import {
  type Context,
  classOf,
  definedBy,
  distinct,
  foreign,
  headerOf,
  instance,
  type Lazy,
  LITERAL,
  type Place,
  type Slot,
  type Use,
  type Value,
} from './values.ts';

const ITERATORS = ['__iter__', '__aiter__', '[Symbol.iterator]', 'iterator', 'GetEnumerator'];

export class Resolver {
  readonly memo = new Memo();
  private readonly tokens = new Map<string, object>();

  constructor(
    readonly units: Units,
    readonly unit: Unit,
  ) {}

  /** One object for each pair of plain values, to remember results under. */
  token(first: string | number, second: string | number): object {
    const key = `${first} ${second}`;
    const token = this.tokens.get(key) ?? {};
    this.tokens.set(key, token);
    return token;
  }

  types(expr: Expr, place: Place, args: Lazy[] = []): Value[] {
    return typesOf(this, expr, place, args);
  }

  bases(scope: Scope, context?: Context): Value[] {
    return basesOf(this, scope, context);
  }

  returned(callee: Value): Value[] {
    return returnedBy(this, callee);
  }

  /** The type that an extension adds to. */
  extended(extension: Scope): Value[] {
    return this.memo.once(extension, this.extended, () => this.types(extension.target ?? null, headerOf(extension)));
  }

  values(expr: Expr, place: Place): Value[] {
    if (expr === null) return [];
    if (typeof expr === 'string' || expr[0] === 'member' || expr[0] === 'global' || expr[0] === 'first') {
      return distinct(this.slots(expr, place, 'value').flatMap((slot) => this.valuesIn(slot)));
    }
    const { scope, context } = place;
    const { unit } = scope;
    const lazily = (part: Expr) => this.memo.lazy(() => this.values(part, place));
    const callAt = (site: number) => new Call(this, unit.sites[site] as CallSite, place);
    switch (expr[0]) {
      case 'call':
        return this.memo.once(unit.sites[expr[1]] as CallSite, context ?? this, () =>
          distinct(callAt(expr[1]).result()),
        );
      case 'argument':
        return callAt(expr[1]).expected(expr[2]);
      case 'guarded': {
        const proved = callAt(expr[1])
          .guarded()
          .filter(({ kind }) => kind === 'instance');
        return proved.length ? proved : this.values(expr[2], { ...place, at: unit.sites[expr[1]]?.at ?? 0 });
      }
      case 'scope':
        return [{ kind: 'definition', scope: unit.scopes[expr[1]] as Scope, context }];
      case 'instance':
        return this.types(expr[1], place);
      case 'either':
        return distinct(expr[1].flatMap((part) => this.values(part, place)));
      case 'list':
      case 'tuple':
      case 'map':
        return [foreign(expr[0], ...expr[1].map(lazily))];
      case 'subscript':
      case 'item':
      case 'each':
      case 'await':
      case 'invoke':
        return distinct(this.values(expr[1], place).flatMap((value) => this.partOf(value, expr)));
      case 'at':
        return this.values(expr[1], { ...place, at: expr[2] });
      case 'text':
        return [{ ...LITERAL, text: expr[1] }];
      case 'lookup': {
        const [key] = this.types(expr[2], place);
        return this.values(
          key?.kind === 'foreign' && key.text ? ['member', expr[1], key.text] : ['subscript', expr[1], []],
          place,
        );
      }
      case 'parameter':
        return this.parameter(scope, expr[1], context);
      case 'returned':
        return this.expectedResult(unit.scopes[expr[1]] as Scope, context);
      case 'this':
      case 'super':
        return this.self(place);
      case 'class':
        return this.self(place).map(classOf);
      case 'module':
        return [this.module(unit, expr[1]) ?? foreign('')];
      case 'foreign':
        return [LITERAL];
      case 'typeof':
      case 'variable':
      case 'signature':
        return [];
    }
  }

  /** What a name stands for, past any imports and other second names. */
  slots(expr: Expr, place: Place, use: Use): Slot[] {
    if (typeof expr === 'string') return this.followed(lookUp(this, expr, place, use), use, place.context);
    if (expr?.[0] === 'global') return this.followed(this.global(expr[1], use), use);
    if (expr?.[0] === 'member') return this.memberSlots(expr, place, use).flat();
    if (expr?.[0] === 'first') return this.firstOwn(expr[1], place, use);
    if (expr?.[0] === 'either') return expr[1].flatMap((part) => this.slots(part, place, use));
    return this.values(expr, place).map((value) => ({ value }));
  }

  /** What a call may reach: one list for each receiver. */
  calleeSlots({ callee }: CallSite, place: Place): Slot[][] {
    if (!Array.isArray(callee) || callee[0] !== 'member') return [this.slots(callee, place, 'call')];
    const groups = this.memberSlots(callee, place, 'call');
    const isOwn = groups.some((slots) => slots.some((slot) => 'binding' in slot));
    if (isOwn || !place.scope.unit.description.extensionFunctions) return groups;
    const named = this.slots(callee[2], place, 'call');
    const extensions = named.filter((slot) => 'binding' in slot && definedBy(slot.binding, slot.place.scope)?.self);
    return extensions.length ? [extensions] : groups;
  }

  valuesIn(slot: Slot): Value[] {
    if ('value' in slot) return [slot.value];
    const { binding, place } = slot;
    const scope = definedBy(binding, place.scope);
    if (!scope) return this.memo.once(binding, place.context ?? this, () => this.values(binding.value, place));
    if (scope.kind === 'alias') return this.types(binding.value, place).map(classOf);
    const definition: Value = { kind: 'definition', scope, context: place.context };
    return scope.isGetter ? returnedBy(this, definition) : [definition];
  }

  members(of: Value, name: string, use: Use): Slot[] {
    switch (of.kind) {
      case 'foreign':
        return (use === 'value' ? fieldOf(of, name) : [{ ...foreign(name), owner: of }]).map((value) => ({ value }));
      case 'variable':
        return of.bound().flatMap((bound) => this.members(bound, name, use));
      case 'namespace':
        return inNamespace(this, of.name, name, use);
      case 'signature':
        return [];
      case 'instance':
      case 'definition': {
        const isModule = of.scope.kind === 'file' || of.scope.kind === 'namespace';
        if (isModule) return exported(this, of.scope, name, use);
        const own = classMembers(this, of, name, use);
        const unwraps = own.length === 0 && UNWRAPS.has(name) && this.unit.description.family === 'rust';
        return unwraps ? [{ value: { kind: 'signature', parameters: [], returns: () => [of] } }] : own;
      }
    }
  }

  global(dottedName: string, use: Use): Slot[] {
    const dot = dottedName.lastIndexOf('.');
    const [prefix, name] = [dottedName.slice(0, Math.max(0, dot)), dottedName.slice(dot + 1)];
    const slots = published(this, prefix, name, use);
    if (slots.length) return slots;
    const owners = prefix ? this.global(prefix, 'value').flatMap((slot) => this.valuesIn(slot)) : [];
    const members = owners.flatMap((owner) => this.members(owner, name, use));
    return members.length ? members : [{ value: foreign(name) }];
  }

  private firstOwn(choices: Expr[], place: Place, use: Use): Slot[] {
    let outside: Slot[] = [];
    for (const choice of choices) {
      const slots = this.slots(choice, place, use);
      if (slots.some((slot) => 'binding' in slot || slot.value.kind !== 'foreign')) return slots;
      if (outside.length === 0) outside = slots;
    }
    return outside;
  }

  private memberSlots([, of, name]: ['member', Expr, string], place: Place, use: Use): Slot[][] {
    const owners = this.values(of, place);
    const groups = owners.map((owner) =>
      isKind(of, 'super') && 'scope' in owner
        ? classMembers(this, instance(this.ownClass(place) ?? owner.scope), name, use, 1)
        : this.members(owner, name, use),
    );
    return groups.map((slots, index) => {
      const found = this.followed(slots, use);
      return found.length ? found : this.submodule(owners[index], name);
    });
  }

  private followed(slots: Slot[], use: Use, context?: Context): Slot[] {
    return slots.flatMap((slot) => {
      if (!('binding' in slot)) return slot;
      const { binding, place } = slot;
      // Python's type variables are bound in a module, but take their meaning from where they are used.
      if (isKind(binding.value, 'variable')) return { binding, place: { ...place, context: context ?? place.context } };
      if (!binding.alias || isKind(binding.value, 'scope')) return slot;
      const behind = this.memo.once(binding, place.context ?? this.token(use, ''), () =>
        this.slots(binding.value, place, use),
      );
      return context ? this.followed(behind, use, context) : behind;
    });
  }

  private module(from: Unit, specifier: string): Value | undefined {
    const module = this.units.module(from, specifier);
    if (!module) return undefined;
    if ('namespace' in module) return { kind: 'namespace', name: module.namespace };
    const unit = this.units.unit(module.file);
    return unit && { kind: 'definition', scope: unit.scopes[unit.exports ?? 0] as Scope };
  }

  /** A Python package has its submodules as members, whether or not it imports them. */
  private submodule(owner: Value | undefined, name: string): Slot[] {
    const unit = owner?.kind === 'definition' && owner.scope.kind === 'file' ? owner.scope.unit : undefined;
    const specifier = unit?.description.submodule?.(unit.path, name);
    const value = unit && specifier && this.module(unit, specifier);
    return value ? [{ value }] : [];
  }

  private partOf(value: Value, [kind, , detail]: [string, Expr, unknown?]): Value[] {
    const invoked = (names: string[]) =>
      names
        .flatMap((name) => this.members(value, name, 'call'))
        .flatMap((slot) => this.valuesIn(slot))
        .flatMap((method) => (method.kind === 'foreign' && method.owner ? [method.owner] : returnedBy(this, method)));
    if (kind === 'await') return awaited(value);
    if (value.kind === 'variable') return value.bound().flatMap((bound) => this.partOf(bound, [kind, null, detail]));
    if (value.kind === 'foreign') {
      if (kind === 'item') return itemOf(value, Number(detail));
      return kind === 'each' ? iterated(value, this.unit.description.iteratesKeys) : elementOf(value);
    }
    if (kind === 'invoke') return invoked([String(detail)]);
    if (kind === 'each') return elementsOf(invoked(ITERATORS));
    if (value.kind === 'definition' && value.scope.kind === 'class') return [value];
    const indexed = this.members(value, INDEX_MEMBER, 'value').flatMap((slot) =>
      'binding' in slot ? this.valuesIn(slot) : [],
    );
    if (indexed.length) return indexed;
    return invoked(['__getitem__']).flatMap((one) => (one.kind === 'foreign' ? elementOf(one) : one));
  }

  private parameter(scope: Scope, position: number, context?: Context): Value[] {
    const given = context?.argument?.(scope, position);
    if (given?.length) return given;
    return this.expectedOf(scope, context).flatMap((callable) => parameterOf(this, callable, position));
  }

  private expectedResult(scope: Scope, context?: Context): Value[] {
    if (scope.returns) return this.types(scope.returns, headerOf(scope, context)).flatMap(awaited);
    return this.expectedOf(scope, context).flatMap((callable) => returnedBy(this, callable));
  }

  private expectedOf({ expected, outer, at }: Scope, context?: Context): Value[] {
    if (!expected || !outer) return [];
    const work = () => this.values(expected, { scope: outer, at, context });
    return typeof expected === 'string' ? work() : this.memo.once(expected, context ?? this, work);
  }

  private ownClass(place: Place): Scope | undefined {
    const [self] = this.self({ ...place, context: undefined });
    return self && 'scope' in self ? self.scope : undefined;
  }

  private self({ scope: start, context }: Place): Value[] {
    let isStatic = false;
    for (let scope: Scope | undefined = start; scope; scope = scope.outer) {
      if (scope.self && !isKind(scope.self, 'this')) return this.types(scope.self, headerOf(scope, context));
      const { kind, outer } = scope;
      isStatic ||= scope.isStatic === true;
      if (kind === 'extension') return this.extended(scope);
      if (kind === 'class' && (scope.name || !scope.typeOnly)) return [this.selfIn(scope, isStatic, context)];
      if (scope.ownThis && outer?.kind === 'object') return [{ kind: 'definition', scope: outer }];
      if (scope.ownThis && outer?.kind !== 'class' && outer?.kind !== 'extension') return [instance(scope)];
    }
    return [];
  }

  /** The receiver that led here, if it is of this class; else any instance of it. */
  private selfIn(scope: Scope, isStatic: boolean, context?: Context): Value {
    const receiver = context?.self;
    const isHeir = receiver && 'scope' in receiver && lineage(this, receiver.scope).includes(scope);
    if (isStatic) return { kind: 'definition', scope: isHeir ? receiver.scope : scope };
    if (isHeir) return receiver.kind === 'instance' ? receiver : instance(receiver.scope);
    return this.memo.once(scope, this.selfIn, () => [instance(scope)])[0] ?? instance(scope);
  }
}
