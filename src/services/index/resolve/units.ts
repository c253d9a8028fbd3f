// The project's facts, loaded as they are needed. All that one file's resolution reads is noted, so that it is done
// again exactly when one of those things changes.
import type { Description, Manifest, Module, ProjectView } from '../facts/description.ts';
import type { Binding, FileFacts, ScopeFacts } from '../facts/facts.ts';
import { descriptionOf } from '../languages/descriptions.ts';
import { fileKey } from './keys.ts';

export interface FactSource {
  idOf(file: string): number | undefined;
  /** A source file's facts, or a manifest, as JSON. */
  factsOf(file: string): string | undefined;
  holdersOf(key: string): [file: string, scope: number][];
}

export interface Unit extends FileFacts {
  id: number;
  path: string;
  description: Description;
  scopes: Scope[];
  modules: Map<string, { module: Module | undefined; reads: Set<string> }>;
}

export interface Scope extends ScopeFacts {
  unit: Unit;
  outer?: Scope;
  names?: Map<string, Binding[]>;
}

/** Loaded facts take about ten times the room of their JSON. */
const MAX_LOADED_CHARACTERS = 12_000_000;
const NONE: Binding[] = [];

export function bindingsNamed(scope: Scope, name: string): Binding[] {
  if (!scope.names) {
    scope.names = new Map();
    for (const binding of scope.bindings) {
      const same = scope.names.get(binding.name);
      if (same) same.push(binding);
      else scope.names.set(binding.name, [binding]);
    }
  }
  return scope.names.get(name) ?? NONE;
}

export class Units implements ProjectView {
  private reads = new Set<string>();
  private readonly units = new Map<string, Unit | undefined>();
  private readonly manifests = new Map<string, Manifest | undefined>();
  private readonly holders = new Map<string, [string, number][]>();
  private loaded = 0;

  constructor(
    readonly name: string,
    private readonly source: FactSource,
  ) {}

  /** Runs one file's resolution, and gives the keys of all that it read. */
  recording<Result>(work: () => Result): [Result, Set<string>] {
    if (this.loaded > MAX_LOADED_CHARACTERS) {
      this.units.clear();
      this.holders.clear();
      this.loaded = 0;
    }
    this.reads = new Set();
    return [work(), this.reads];
  }

  has(file: string): boolean {
    this.reads.add(fileKey(file));
    return this.source.idOf(file) !== undefined;
  }

  idOf(file: string): number | undefined {
    return this.source.idOf(file);
  }

  manifest(file: string): Manifest | undefined {
    if (!this.has(file)) return undefined;
    if (!this.manifests.has(file))
      this.manifests.set(file, JSON.parse(this.source.factsOf(file) ?? 'null') ?? undefined);
    return this.manifests.get(file);
  }

  unit(file: string): Unit | undefined {
    this.reads.add(fileKey(file));
    if (!this.units.has(file)) this.units.set(file, this.load(file));
    return this.units.get(file);
  }

  /** The module that a file means by a specifier. */
  module(from: Unit, specifier: string): Module | undefined {
    let found = from.modules.get(specifier);
    if (!found) {
      const outer = this.reads;
      this.reads = new Set();
      found = { module: from.description.findModule?.(specifier, from.path, this), reads: this.reads };
      from.modules.set(specifier, found);
      this.reads = outer;
    }
    for (const key of found.reads) this.reads.add(key);
    return found.module;
  }

  isKnown(key: string): boolean {
    return this.holdersOf(key).length > 0;
  }

  filesKnownAs(key: string, from: string): string[] {
    return nearestFirst(this.holdersOf(key), from).map(([file]) => file);
  }

  /** The scopes that have published a key, the nearest first. */
  scopesKnownAs(key: string, from: string): Scope[] {
    return nearestFirst(this.holdersOf(key), from).flatMap(([file, scope]) => this.unit(file)?.scopes[scope] ?? []);
  }

  private holdersOf(key: string): [string, number][] {
    this.reads.add(key);
    let holders = this.holders.get(key);
    if (!holders) {
      holders = this.source.holdersOf(key);
      this.holders.set(key, holders);
    }
    return holders;
  }

  private load(path: string): Unit | undefined {
    const [id, description] = [this.source.idOf(path), descriptionOf(path)];
    const json = description && this.source.factsOf(path);
    if (id === undefined || !description || !json) return undefined;
    this.loaded += json.length;
    const facts: FileFacts = JSON.parse(json);
    const unit: Unit = { ...facts, scopes: [], id, path, description, modules: new Map() };
    for (const scope of facts.scopes) {
      unit.scopes.push(Object.assign(scope, { unit, outer: unit.scopes[scope.parent ?? -1] }));
    }
    return unit;
  }
}

/** How many folders, and then whether the file itself, two paths share. */
export function nearness(a: string, b: string): number {
  let shared = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === '/') shared++;
  return shared + Number(a === b);
}

function nearestFirst(holders: [string, number][], from: string): [string, number][] {
  return holders.length < 2 ? holders : holders.toSorted(([a], [b]) => nearness(b, from) - nearness(a, from));
}
