/** Work on one call stops after so many steps, which real code does not reach. */
const FUEL = 4000;
const MAX_DEPTH = 150;

/** Remembers results, and cuts cycles and endless work short. A result that a cut has spoilt is not kept. */
export class Memo {
  private readonly results = new Map<object, Map<object, unknown[]>>();
  /** What is being worked on, with its depth. */
  private readonly open = new Map<object, number>();
  private shallowestCut = Number.POSITIVE_INFINITY;
  private fuel = FUEL;

  /** Runs a piece of work with fuel of its own. */
  attempt<Item>(work: () => Item[]): Item[] {
    this.fuel = FUEL;
    this.shallowestCut = Number.POSITIVE_INFINITY;
    try {
      return work();
    } catch (error) {
      // Code that does not compile can define a type by itself.
      if (!(error instanceof RangeError)) throw error;
      this.open.clear();
      return [];
    }
  }

  /** `variant` parts results for one key, as under different type arguments. */
  once<Item>(key: object, variant: object, work: () => Item[]): Item[] {
    const known = this.results.get(variant)?.get(key);
    if (known) return known as Item[];
    const depth = this.open.size;
    const cutAt = --this.fuel < 0 || depth > MAX_DEPTH ? -1 : this.open.get(key);
    if (cutAt !== undefined) {
      this.shallowestCut = Math.min(this.shallowestCut, cutAt);
      return [];
    }

    const outerCut = this.shallowestCut;
    this.shallowestCut = Number.POSITIVE_INFINITY;
    this.open.set(key, depth);
    const result = work();
    this.open.delete(key);
    if (this.shallowestCut < depth) {
      this.shallowestCut = Math.min(this.shallowestCut, outerCut);
    } else {
      this.shallowestCut = outerCut;
      const results = this.results.get(variant) ?? new Map();
      this.results.set(variant, results.set(key, result));
    }
    return result;
  }

  lazy<Item>(work: () => Item[]): () => Item[] {
    return () => this.once(work, this, work);
  }
}
