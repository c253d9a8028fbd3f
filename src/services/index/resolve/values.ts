// What an expression may turn out to be. A list of values is a choice among them, and an empty one is ignorance.
import type { Binding } from '../facts/facts.ts';
import type { Scope } from './units.ts';

export type Lazy = () => Value[];

/** A function, class, object or module of the project. */
export interface Definition {
  kind: 'definition';
  scope: Scope;
  context?: Context;
}

export interface Instance {
  kind: 'instance';
  scope: Scope;
  args: Lazy[];
  context?: Context;
}

/** A type, value or module from outside the project. With arguments, it is taken to be a collection of them. */
export interface Foreign {
  kind: 'foreign';
  name: string;
  args: Lazy[];
  /** A string's content. */
  text?: string;
  /** What it is a member of. */
  owner?: Foreign;
}

export type Value =
  | Definition
  | Instance
  | Foreign
  | { kind: 'signature'; parameters: Lazy[]; returns: Lazy }
  | { kind: 'namespace'; name: string }
  | { kind: 'variable'; name: string; bound: Lazy };

/** What is known, on the way to some code, of its `this`, its type parameters and its arguments. */
export interface Context {
  self?: Value;
  typeArgument(name: string): Value[] | undefined;
  argument?(of: Scope, position: number): Value[] | undefined;
}

export interface Place {
  scope: Scope;
  at: number;
  context?: Context;
}

export interface Bound {
  binding: Binding;
  /** Where its value is to be worked out. */
  place: Place;
}

/** What a name stands for: a binding, or a value that no file binds. */
export type Slot = Bound | { value: Value };

/** What is wanted of a name, where a type, a field and a method may share it. */
export type Use = 'value' | 'type' | 'call';

const MAX_CHOICES = 8;
export const LITERAL = foreign('');

export function foreign(name: string, ...args: Lazy[]): Foreign {
  return { kind: 'foreign', name, args };
}

export function instance(scope: Scope, args: Lazy[] = [], context?: Context): Instance {
  return { kind: 'instance', scope, args, context };
}

export function classOf(value: Value): Value {
  return value.kind === 'instance' ? { kind: 'definition', scope: value.scope } : value;
}

/** In a definition's header, only its type parameters are in sight. */
export function headerOf(scope: Scope, context?: Context): Place {
  return { scope, at: scope.at - 1, context };
}

/** The scope that a binding defines, if it is a definition. */
export function definedBy(binding: Binding, holder: Scope): Scope | undefined {
  const { value } = binding;
  return Array.isArray(value) && value[0] === 'scope' ? holder.unit.scopes[value[1]] : undefined;
}

export function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values;
  const seen = new Set<unknown>();
  const kept = values.filter((value) => {
    const isPlain = (value.kind === 'instance' || value.kind === 'foreign') && value.args.length === 0;
    const identity = isPlain
      ? value.kind === 'instance'
        ? (value.scope.qualified ?? value.scope)
        : value.name
      : value;
    return !seen.has(identity) && seen.add(identity);
  });
  return kept.slice(0, MAX_CHOICES);
}
