// Merges the definitions of a block into a file: each replaces its namesake, or is added.

import { Failure } from '../../services/errors.ts';
import type { Place } from './change.ts';
import { linesAt, type Splice, spliced } from './draft.ts';
import { isEntryPoint, withoutExamples } from './examples.ts';
import { importSplices, withoutOrphans } from './imports.ts';
import { insertionOf, isMethod } from './insertion.ts';
import { clearBest, likeness, wordsOf } from './likeness.ts';
import { allParts, isDefinition, type Part, type Source } from './parts.ts';
import { isStub, rewritten } from './rewrite.ts';
import { wholeFileSplices } from './whole-file.ts';

export class Merge {
  readonly file: string;
  readonly target: Source;
  readonly block: Source;
  readonly places: Place[];
  /** What the block holds beside its examples. */
  readonly wanted: Part[];
  /** By the part of the file, so that a definition which is written twice is replaced once. */
  private readonly replaced = new Map<Part, Splice>();
  private readonly added: Splice[] = [];

  constructor(file: string, target: Source, block: Source, places: Place[]) {
    this.file = file;
    this.target = target;
    this.block = block;
    this.places = places;
    this.wanted = withoutExamples(file, target, block, (part) => this.namesakes(part).length > 0);
  }

  /** How like the file's own the written parts are, summed; 0 if all are new. */
  get fit(): number {
    const fits = this.wanted.map((part) => Math.max(0, ...this.namesakes(part).map((old) => this.alike(old, part))));
    return fits.reduce((sum, fit) => sum + fit, 0);
  }

  /** The parts of the file that a written one may be a new version of. */
  namesakes(part: Part, within?: Part): Part[] {
    const isLoose = !within && part.kind !== 'value';
    const candidates = within?.members ?? (isLoose ? allParts(this.target.parts) : this.valuesInSight());
    const named = candidates.filter(
      (old) => part.name && old.name === part.name && isDefinition(old) === isDefinition(part),
    );
    return named.filter(
      (old) =>
        within || !part.owner || old.owner === part.owner || (old.owner === undefined && !/\.go$/.test(this.file)),
    );
  }

  /** The file's lines with the block merged in. `isLabelled` allows a whole file to drop definitions. */
  result(isLabelled: boolean): string[] {
    for (const part of this.wanted) this.merge(part);
    const changes = [...this.replaced].filter(
      ([old, { lines }]) => lines.join('\n') !== linesAt(this.target.lines, old).join('\n'),
    );
    const splices = [...changes.map(([, splice]) => splice), ...this.added];
    if (isLabelled) splices.push(...wholeFileSplices(this.target, this.block));
    const code = (this.wanted.length ? splices : [this.target]).flatMap(({ lines }) => lines);
    const imports = importSplices(this.file, this.target, this.block, code);
    return withoutOrphans(this.file, this.target.lines, spliced(this.target.lines, [...imports, ...splices]));
  }

  private alike(old: Part, part: Part): number {
    return likeness(linesAt(this.target.lines, old), linesAt(this.block.lines, part));
  }

  private valuesInSight(): Part[] {
    const classes = allParts(this.target.parts).filter((part) => part.kind === 'class' && this.shown(part) > 0);
    return [...this.target.parts, ...classes.flatMap((part) => part.members)];
  }

  /** Higher for an earlier place, and 0 for a part that was not shown. */
  private shown(part: Part): number {
    const index = this.places.findIndex(({ line, end }) => line <= part.end && end >= part.line);
    return index < 0 ? 0 : this.places.length - index;
  }

  private counterpart(part: Part, within?: Part): Part | undefined {
    const signature = (source: Source, one: Part) => source.lines.slice(one.line - 1, one.head);
    const twins = (part.parent?.members ?? this.block.parts).filter((other) => other.name === part.name);
    const all = this.namesakes(part, within);
    const alike = (old: Part, one = part) => likeness(signature(this.target, old), signature(this.block, one));
    // Of several overloads or accessors in the block, each has its own counterpart or is new.
    const olds = all.filter((old) => twins.every((twin) => alike(old, twin) <= alike(old)));
    const best = clearBest(olds, (old) => {
      // Overloads are told apart by their signatures, but Python's accessors only by their decorators.
      const isExact = alike(old) === 1 && olds.some((other) => other.parent === old.parent && alike(other) < 1);
      const isDecorated = part.line < part.head;
      const place = Math.sign(this.shown(old)) * 4 + (isExact && (isDecorated || !this.file.endsWith('.py')) ? 5 : 0);
      const owner = old.owner === part.owner && !isMethod(this.file, this.block, part) ? 0.1 : 0;
      return place + owner + alike(old) + this.alike(old, part) + this.shown(old) / 1000;
    });
    if (olds.length && !best)
      throw new Failure(`${this.file} defines ${part.name} more than once. Write it inside its class.`);
    return best;
  }

  private merge(part: Part, within?: Part): void {
    const old = this.counterpart(part, within);
    const written = { source: this.block, part };
    if (!old && part.kind === 'class' && part.members.some((member) => this.isStrayMember(member, part))) {
      for (const member of part.members.filter(isDefinition)) this.merge({ ...member, owner: undefined });
    } else if (!old) {
      // Beside other definitions, an empty one only stands for code that the model imagines.
      const isFiller = isStub(written) && (part.parent?.members ?? this.wanted).length > 1;
      if (!isFiller) this.added.push(insertionOf(this, part, within));
    } else if (isMergedByMember(old, part)) {
      this.mergeHeader(old, part);
      for (const member of part.members) if (isDefinition(member) || member.kind === 'value') this.merge(member, old);
    } else if (!isStub(written)) this.replaced.set(old, rewritten({ source: this.target, part: old }, written));
  }

  /** A model that was shown a method alone makes up a name for its class. */
  private isStrayMember(member: Part, wrapper: Part): boolean {
    const isSame = (old: Part) => this.shown(old) > 0 && this.alike(old, member) > 0.7;
    const isOnly = wrapper.members.filter((one) => isDefinition(one) && !isEntryPoint(one)).length === 1;
    const isPlain = !/\(|extends|implements|:.*\w| for /.test(this.block.lines[wrapper.head - 1] ?? '');
    return (
      isOnly &&
      isPlain &&
      !/^(__init__|constructor|initialize)$/.test(member.name) &&
      this.namesakes({ ...member, owner: undefined }).some(isSame)
    );
  }

  /** Takes a class's first line only if it adds something, such as a base. */
  private mergeHeader(old: Part, part: Part): void {
    const [was = '', line = ''] = [this.target.lines[old.head - 1], this.block.lines[part.head - 1]];
    const bases = (text: string) => text.slice(text.indexOf(old.name) + old.name.length);
    const adds = wordsOf(bases(line)).some((word) => !wordsOf(was).includes(word));
    if (!adds || was.at(-1) !== line.at(-1) || !was.includes(old.name)) return;
    this.added.push({
      line: old.head,
      end: old.head,
      lines: [was.slice(0, was.length - bases(was).length) + bases(line)],
    });
  }
}

/** A record of fields is replaced as a whole, unless the block leaves most of them out. */
function isMergedByMember(old: Part, part: Part): boolean {
  const leftOut = old.members.filter((member) => member.name && !part.members.some(({ name }) => name === member.name));
  if (old.kind !== 'class') return old.kind === 'value' && leftOut.length > 0;
  const hasCode = (one: Part) => one.members.some(isDefinition) || one.doc !== undefined;
  return hasCode(old) || hasCode(part) || (leftOut.length * 2 > old.members.length && part.members.length > 0);
}
