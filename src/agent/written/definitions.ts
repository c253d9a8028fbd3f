// Merges the definitions of a block into a file: each replaces its namesake, or is added.

import { Failure } from '../../services/errors.ts';
import { isFilled } from './blocks.ts';
import type { Place } from './change.ts';
import { linesAt, type Splice, spliced } from './draft.ts';
import { importSplices } from './imports.ts';
import { clearBest, likeness, wordsOf } from './likeness.ts';
import { allParts, isDefinition, type Part, type Source } from './parts.ts';
import { isPlaceholder } from './placeholders.ts';
import { indentAt, isStub, movedTo, rewritten, unitOf } from './rewrite.ts';

const TEST_FILE = /(^|\/)(tests?|spec|__tests__)\/|(^|\/)test_|[._](test|spec)\.\w+$|Tests?\.\w+$/;
/** The names that test runners and compilers give to entry points. */
const ENTRY_POINT = /^([mM]ain$|[tT]est(s?$|[_A-Z ])|Example|(it|describe) )/;
const CLOSING = /^(if __name__|module\.exports\b|export (default \w+;?$|\{)|if \(require\.main|#\[cfg\(test)/;
const EXPORTED = /^(module\.exports|exports\.|__all__$)/;
const CONSTANT = /^[A-Z_][A-Z\d_]+$/;
const TAKES_SELF = /\(\s*(&(mut )?|mut )?(self|cls)\b/;

export class Merge {
  readonly file: string;
  readonly target: Source;
  readonly block: Source;
  private readonly places: Place[];
  /** By the part of the file, so that a definition which is written twice is replaced once. */
  private readonly replaced = new Map<Part, Splice>();
  private readonly added: Splice[] = [];

  constructor(file: string, target: Source, block: Source, places: Place[]) {
    this.file = file;
    this.target = target;
    this.block = block;
    this.places = places;
  }

  /** What the block holds beside its examples. */
  get wanted(): Part[] {
    const { parts } = this.block;
    const isExample = (part: Part) =>
      ENTRY_POINT.test(part.name) &&
      !TEST_FILE.test(this.file) &&
      !this.namesakes(part).length &&
      parts.some((other) => isDefinition(other) && !ENTRY_POINT.test(other.name));
    const definitions = parts.filter((part) => isDefinition(part) && !isExample(part));
    const used = new Set(definitions.flatMap((part) => wordsOf(linesAt(this.block.lines, part).join('\n'))));
    const isAlone = definitions.length === 0;
    return parts.filter((part) => {
      if (part.kind !== 'value') return definitions.includes(part);
      const isKnown = this.namesakes(part).length > 0;
      if (EXPORTED.test(part.name)) return isKnown || !this.target.lines.some((line) => line.startsWith('export '));
      const text = linesAt(this.block.lines, part).join('\n');
      const leads = !isAlone && part.line < (definitions[0]?.line ?? 0);
      if (!leads && definitions.some(({ name }) => text.includes(`${name}(`))) return false;
      return isKnown || CONSTANT.test(part.name) || text.startsWith('export ') || (leads && used.has(part.name));
    });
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
    if (isLabelled) this.takeWholeFile();
    const changes = [...this.replaced].filter(
      ([old, { lines }]) => lines.join('\n') !== linesAt(this.target.lines, old).join('\n'),
    );
    const splices = [...changes.map(([, splice]) => splice), ...this.added];
    const code = (this.wanted.length ? splices : [this.target]).flatMap(({ lines }) => lines);
    return spliced(this.target.lines, [...importSplices(this.file, this.target, this.block, code), ...splices]);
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
    const own = linesAt(this.block.lines, part);
    const signature = (source: Source, one: Part) => source.lines.slice(one.line - 1, one.head);
    const twins = (part.parent?.members ?? this.block.parts).filter((other) => other.name === part.name);
    const all = this.namesakes(part, within);
    const alike = (old: Part, one = part) => likeness(signature(this.target, old), signature(this.block, one));
    // Of several overloads or accessors in the block, each has its own counterpart or is new.
    const olds = all.filter((old) => twins.every((twin) => alike(old, twin) <= alike(old)));
    const best = clearBest(olds, (old) => {
      const isExact = alike(old) === 1 && olds.some((other) => other.parent === old.parent && alike(other) < 1);
      const isDecorated = part.line < part.head;
      const place = Math.sign(this.shown(old)) * 4 + (isExact && (isDecorated || !this.file.endsWith('.py')) ? 5 : 0);
      const owner = old.owner === part.owner && !this.isMethod(part) ? 0.1 : 0;
      return place + owner + alike(old) + likeness(linesAt(this.target.lines, old), own) + this.shown(old) / 1000;
    });
    if (olds.length && !best)
      throw new Failure(`${this.file} defines ${part.name} more than once. Write it inside its class.`);
    return best;
  }

  private merge(part: Part, within?: Part): void {
    const old = this.counterpart(part, within);
    const written = { source: this.block, part };
    const hasCode = (one: Part) => one.members.some(isDefinition) || one.doc !== undefined;
    const isLeftOut = (member: Part) => !part.members.some(({ name }) => name === member.name);
    if (!old && part.kind === 'class' && part.members.some((member) => this.isStrayMember(member, part)))
      for (const member of part.members.filter(isDefinition)) this.merge({ ...member, owner: undefined });
    else if (!old) this.insert(part, within);
    else if (
      old.kind === 'class' ? hasCode(old) || hasCode(part) : old.kind === 'value' && old.members.some(isLeftOut)
    ) {
      this.mergeHeader(old, part);
      for (const member of part.members) if (isDefinition(member) || member.kind === 'value') this.merge(member, old);
    } else if (!isStub(written)) this.replaced.set(old, rewritten({ source: this.target, part: old }, written));
  }

  /** A model that was shown a method alone makes up a name for its class. */
  private isStrayMember(member: Part, wrapper: Part): boolean {
    const isSame = (old: Part) =>
      this.shown(old) > 0 && likeness(linesAt(this.target.lines, old), linesAt(this.block.lines, member)) > 0.7;
    const isOnly = wrapper.members.filter((one) => isDefinition(one) && !ENTRY_POINT.test(one.name)).length === 1;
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

  private isMethod(part: Part): boolean {
    const text = linesAt(this.block.lines, part).join('\n');
    if (part.kind !== 'function' || part.owner) return false;
    if (/\.(py|rs)$/.test(this.file)) return TAKES_SELF.test(text) || /^\s*@staticmethod/.test(text);
    return (
      this.block.isMembers ||
      /\.(java|cs|rb)$/.test(this.file) ||
      (/\.(kt|php|cpp|h|hpp)$/.test(this.file) && /\bthis\b|^\s*(public|override|protected) /.test(text))
    );
  }

  private insert(part: Part, within?: Part): void {
    const written = { source: this.block, part };
    if (isStub(written) && linesAt(this.block.lines, part).some(isPlaceholder)) return;
    const home = within ?? (this.isMethod(part) ? this.classInSight(part) : undefined);
    const siblings = home?.members ?? this.target.parts;
    const unit = unitOf(this.target);
    const neighbour = siblings.find((one) => one.name) ?? siblings[0];
    const outer = home ? indentAt({ source: this.target, part: home }) + (unit ?? '    ') : '';
    const indent = home && neighbour ? indentAt({ source: this.target, part: neighbour }) : outer;
    const lines = movedTo(written, indent, unit).filter((line) => !isPlaceholder(line));
    if (part.kind === 'value' && this.file.endsWith('.go') && !/^(const|var) /.test(lines[part.head - part.top] ?? ''))
      throw new Failure(`Write ${part.name} as a declaration of its own.`);

    const gap = !home && this.file.endsWith('.py') ? ['', ''] : [''];
    const body = siblings.slice(
      0,
      siblings.findLastIndex((one) => !CLOSING.test(this.target.lines[one.line - 1] ?? '') || isDefinition(one)) + 1,
    );
    const firstDefinition = body.find(isDefinition);
    const needsDefinitions = body.some((one) => isDefinition(one) && wordsOf(lines.join('\n')).includes(one.name));
    const leads = part.kind === 'value' && !/exports/.test(part.name) && !needsDefinitions;
    const before = leads
      ? body
          .filter((one) => one.kind !== 'other' || one.line === home?.doc?.line)
          .filter((one) => one.end < (firstDefinition?.line ?? Infinity))
      : body;
    const place = this.places[0];
    const shown =
      leads || (needsDefinitions && part.kind !== 'function')
        ? undefined
        : before.findLast((one) => place && isDefinition(one) && one.line <= place.end && one.end >= place.line);
    const after = shown ?? before.at(-1);
    if (after) {
      const isGrouped = /^\)/.test(this.target.lines.slice(after.end).find((line) => !/^\s|^$/.test(line)) ?? '');
      const end = isGrouped ? this.target.lines.indexOf(')', after.end) + 1 : after.end;
      const space = part.kind !== 'value' ? gap : after.kind === 'value' && !isGrouped ? [] : [''];
      this.added.push({ line: end + 1, end, lines: [...space, ...lines] });
    } else {
      const line = siblings[0]?.top ?? home?.end ?? this.target.lines.length + 1;
      if (home && line === home.head) throw new Failure(`Write the whole of ${home.name}.`);
      this.added.push({ line, end: line - 1, lines: siblings.length ? [...lines, ...gap] : lines });
    }
  }

  private classInSight(method: Part): Part | undefined {
    const classes = allParts(this.target.parts).filter(
      (part) =>
        part.kind === 'class' &&
        (part.members.some((one) => one.kind === 'function') || !part.members.some(isDefinition)),
    );
    const place = this.places[0];
    const holder = classes.findLast((part) => place && part.line <= place.line && part.end >= place.end);
    const withMethods = classes.filter((part) => part.members.some(isDefinition));
    const [only, another] = withMethods.length ? withMethods : classes;
    if (holder || (only && !another && !(place && this.file.endsWith('.rb') && !this.shown(only))))
      return holder ?? only;
    if (this.file.endsWith('.rb')) return undefined;
    throw new Failure(`It is not clear which class ${method.name} belongs to. Write it inside its class.`);
  }

  /** Only a block that repeats what it does not change is the whole file, and speaks for the rest of it. */
  private takeWholeFile(): void {
    const { target, block } = this;
    const textOf = (source: Source, part?: Part) => part && linesAt(source.lines, part).join('').replace(/\s/g, '');
    const functions = target.parts.filter(isDefinition);
    const leftOut = functions.filter((old) => !block.parts.some(({ name }) => name === old.name));
    if (block.lines.some(isPlaceholder) || leftOut.length * 3 > functions.length) return;
    for (const old of target.parts.filter((part) => part.kind === 'other')) {
      const alike = (part: Part) => likeness(linesAt(target.lines, old), linesAt(block.lines, part));
      const part = clearBest(
        block.parts.filter((one) => one.kind === 'other' && alike(one) > 0.7),
        alike,
      );
      const isTaken = target.parts.some((other) => textOf(target, other) === textOf(block, part));
      if (part && !isTaken) this.replaced.set(old, rewritten({ source: target, part: old }, { source: block, part }));
    }
    const isRepeated = (old: Part) => block.parts.some((part) => textOf(block, part) === textOf(target, old));
    if (!functions.some(isRepeated) || !target.parts.every((old) => old.kind !== 'import' || isRepeated(old))) return;
    const rest = wordsOf(block.lines.join('\n'));
    for (const old of leftOut.filter(({ name }) => !rest.includes(name))) {
      const above = target.lines.slice(0, old.top - 1).findLastIndex(isFilled) + 1;
      const below = above ? 0 : Math.max(0, target.lines.slice(old.end).findIndex(isFilled));
      this.added.push({ line: above + 1, end: old.end + below, lines: [] });
    }
  }
}
