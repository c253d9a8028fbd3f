// What the standard libraries' collections and wrappers give back. Their methods are named much alike everywhere.
import { type Foreign, foreign, type Lazy, LITERAL, type Value } from './values.ts';

const words = (text: string) => new Set(text.split(/\s+/));

const MAP = /Map|[Dd]ict|^Record$|map$/;
const TUPLE = /^([Tt]uple|[Pp]air)$/;
const PROMISE = /^(Promise|PromiseLike|Task|ValueTask|Awaitable|Future|Coroutine|Result|Option)$/;

const GIVES_ELEMENT = words(`get at pop shift find findLast first last peek poll next unwrap expect orElse orElseThrow
  getOrDefault deref lock borrow borrow_mut read write front back top value setdefault remove take getValue popleft result
  unwrap_or unwrap_or_else unwrap_or_default get_mut First FirstOrDefault Single SingleOrDefault Last LastOrDefault Find
  Pop Peek Dequeue firstOrNull lastOrNull single getFirst getLast removeFirst removeLast computeIfAbsent __enter__ detect
  sample min max fetch`);
const KEEPS_ELEMENTS = words(`filter slice concat sort sorted toSorted reverse reversed toReversed splice iter iter_mut
  into_iter iterator stream values values_mut clone cloned copied copy rev skip limit collect toList toArray toSet as_ref
  as_mut as_deref ok ok_or ok_or_else map_err drain chain Where OrderBy ToList ToArray Skip Take Distinct Values select
  reject compact uniq dup sort_by sortedBy asSequence catch finally union difference intersection`);
const MAPS_ELEMENTS = words('map then Select mapNotNull collect');
const FLATTENS = words('flatMap flat_map filter_map and_then SelectMany');
const GIVES_PAIRS = words('items entries entrySet');

/** Functions whose result has the elements of their first argument; and those that give that argument itself. */
const COPIES = words(
  'list tuple set frozenset sorted reversed iter deque from asList unmodifiableList Set ArrayList values',
);
const PASSES = words('copy deepcopy freeze seal append requireNonNull move forward dict Map structuredClone');
const LISTS_ARGUMENTS = words('listOf mutableListOf setOf arrayOf of');

const all = (lazies: Lazy[]) => lazies.flatMap((lazy) => lazy());
const first: (of: Foreign) => Value[] = (of) => of.args[0]?.() ?? [];

/** What a subscript gives. */
export function elementOf(of: Foreign): Value[] {
  if (MAP.test(of.name)) return of.args[1]?.() ?? [];
  return TUPLE.test(of.name) || of.name === 'list' ? all(of.args) : first(of);
}

/** The elements of those values that are collections. */
export function elementsOf(values: Value[]): Value[] {
  return values.flatMap((value) => (value.kind === 'foreign' ? elementOf(value) : []));
}

export function iterated(of: Foreign, givesKeys: boolean | undefined): Value[] {
  if (!MAP.test(of.name)) return elementOf(of);
  return givesKeys ? first(of) : [foreign('tuple', ...of.args)];
}

export function itemOf(of: Foreign, position: number): Value[] {
  return TUPLE.test(of.name) ? (of.args[position]?.() ?? []) : elementOf(of);
}

export function awaited(of: Value): Value[] {
  if (of.kind !== 'foreign' || !PROMISE.test(of.name)) return [of];
  return (of.name === 'Coroutine' ? of.args[2]?.() : first(of)) ?? [];
}

/** A member that is read and not called. */
export function fieldOf(of: Foreign, name: string): Value[] {
  if (TUPLE.test(of.name) && /^(\d|first|second|Key|Value|key|value)$/.test(name)) {
    return itemOf(of, /^\d/.test(name) ? Number(name) : Number(!/^(first|key)$/i.test(name)));
  }
  if (of.args.length && /^(current|[vV]alue|Result)$/.test(name)) return elementOf(of);
  return of.args.length && name === 'Values'
    ? [foreign('list', () => elementOf(of))]
    : [{ ...foreign(name), owner: of }];
}

export interface Arguments {
  values: Lazy[];
  types: Lazy[];
  /** Puts work off, guarded against cycles. */
  lazy(work: Lazy): Lazy;
  /** What the function at a position returns. */
  resultOf(position: number): Value[];
}

/** What calling something from outside the project gives. */
export function foreignResult(callee: Foreign, args: Arguments, creates: boolean | undefined): Value[] {
  const { name, owner } = callee;
  if (owner?.args.length) return methodResult(owner, name, args);
  // A type such as `Supplier<T>` or `Func<A, R>`.
  if (callee.args.length) return callee.args.at(-1)?.() ?? [];
  if (args.types.length) return /^[A-Z]|Of$/.test(name) ? [foreign(name, ...args.types)] : [];

  const [one = () => []] = args.values;
  const elements = (of: Lazy) => args.lazy(() => elementsOf(of()));
  if (COPIES.has(name)) return [foreign('list', elements(one))];
  if (PASSES.has(name) && args.values.length) return one();
  if (LISTS_ARGUMENTS.has(name)) return [foreign('list', ...args.values)];
  if (name === 'assign') return all(args.values);
  if (name === 'next') return elements(one)();
  if (name === 'entries') return [foreign('list', () => [foreign('tuple', () => [LITERAL], elements(one))])];
  if (name === 'enumerate') return [foreign('list', () => [foreign('tuple', () => [LITERAL], elements(one))])];
  if (name === 'zip') return [foreign('list', () => [foreign('tuple', ...args.values.map(elements))])];
  if (/^(Some|Ok|WeakRef)$/.test(name) || (name === 'resolve' && owner?.name === 'Promise'))
    return [foreign('Option', one)];
  return creates || /^([A-Z]|(str|int|len|open|dict)$)/.test(name) ? [foreign(name)] : otherResult(callee);
}

/** A library's function gives the library's values, unless it hands back what it was given to hold. */
function otherResult({ name, owner }: Foreign): Value[] {
  return owner && !GIVES_ELEMENT.has(name) ? [LITERAL] : [];
}

function methodResult(owner: Foreign, name: string, args: Arguments): Value[] {
  const holding = (elements: Lazy) => [foreign(PROMISE.test(owner.name) ? owner.name : 'list', args.lazy(elements))];
  if (name === 'values' || name === 'values_mut') return holding(() => elementOf(owner));
  if (name === 'keys' || name === 'keySet') return holding(() => first(owner));
  if (GIVES_PAIRS.has(name) && MAP.test(owner.name)) return holding(() => [foreign('tuple', ...owner.args)]);
  if (name === 'enumerate' || name === 'entries')
    return holding(() => [
      foreign(
        'tuple',
        () => [LITERAL],
        () => elementOf(owner),
      ),
    ]);
  if (GIVES_ELEMENT.has(name)) return elementOf(owner);
  if (KEEPS_ELEMENTS.has(name)) return [owner];
  if (MAPS_ELEMENTS.has(name))
    return holding(() => args.resultOf(0).flatMap((value) => (name === 'then' ? awaited(value) : value)));
  if (FLATTENS.has(name))
    return holding(() => args.resultOf(0).flatMap((value) => (value.kind === 'foreign' ? elementOf(value) : value)));
  return [];
}

/** What a collection's method hands to the function that it is given. */
export function callbackOf({ name, owner }: Foreign): Value[] {
  if (!owner?.args.length || /^(catch|finally|map_err|or_else|unwrap_or_else)$/.test(name)) return [];
  const element = () => elementOf(owner);
  const unknown = () => [];
  let parameters = [element];
  if (/^(reduce(Right)?|fold|inject|Aggregate)$/.test(name)) parameters = [unknown, element];
  if (/^(sort|toSorted|sort_by)$/.test(name)) parameters = [element, element];
  return [{ kind: 'signature', parameters, returns: unknown }];
}

/** Methods that Rust calls on wrappers which the resolver has already seen through. */
export const UNWRAPS = words('unwrap expect clone as_ref as_mut borrow borrow_mut to_owned deref get');
