// What oaw must be told of a language: how to read its syntax, and how its names and imports work.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Expr } from './facts.ts';
import type { Reader } from './reader.ts';

/** Records what a node defines and calls, and gives its value. `expected` is the value that its place calls for. */
// biome-ignore lint/suspicious/noConfusingVoidType: most statements have no value to give
export type Rule = (node: PlainNode, read: Reader, expected?: Expr) => Expr | void;

/** What a manifest such as package.json says about finding modules. */
export interface Manifest {
  /** The name under which other packages import this one. */
  name?: string;
  /** Import patterns, each with the paths that it may stand for. A `*` carries over. */
  paths?: [pattern: string, targets: string[]][];
  baseUrl?: string;
  /** Other manifests that add to it. */
  includes?: string[];
  /** The files that it names as programs or as its main module. */
  programs?: string[];
}

/** The indexed project, as import rules see it. Every question is noted, so that a changed answer is noticed. */
export interface ProjectView {
  /** The name of the project's own folder. */
  name: string;
  has(file: string): boolean;
  manifest(file: string): Manifest | undefined;
  /** The files that go by a key, the nearest to `from` first. */
  filesKnownAs(key: string, from: string): string[];
}

/** A file, or a namespace that several files fill. */
export type Module = { file: string } | { namespace: string; files?: string[] };

export interface Description {
  /** Languages of one family see each other's names. */
  family: string;
  /** By node types, with spaces between them. A node without a rule has its children read. */
  rules: Record<string, Rule>;
  /** Node types that bound a run of statements. */
  blocks: string;
  /** Respells what the grammar cannot read, keeping every offset. It is tried when a file has syntax errors. */
  mend?(text: string): string;
  /** Runs before the file's nodes are read. */
  begin?(read: Reader): void;

  /** The module that a specifier names. Undefined for one outside the project. */
  findModule?(specifier: string, from: string, project: ProjectView): Module | undefined;
  /** The keys under which `findModule` may look for a file. */
  keysOf?(file: string): string[];
  /** The specifier of a module that counts as a member of a file, though that file does not import it. */
  submodule?(file: string, name: string): string | undefined;

  /** A class's members can be named without `this`. */
  implicitThis?: true;
  /** A definition binds its name when it runs, and not for its whole block. */
  definesInOrder?: true;
  /** Statements directly in a class see its members. */
  classBodyIsScope?: true;
  /** A field and a method may have the same name. */
  methodsApart?: true;
  /** A function with a declared `this` can be called as a method of that type. */
  extensionFunctions?: true;
  /** Iterating over a map gives its keys, not its pairs. */
  iteratesKeys?: true;
  /** Code may name a definition of another file without importing it. */
  sharedNames?: true;
  /** How far from a type its extensions may lie, where the language has them. */
  extensionsWithin?: 'file' | 'namespace' | 'anywhere';
}
