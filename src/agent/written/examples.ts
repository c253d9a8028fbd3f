// Tells the code that a model means for the file from the examples that it adds to show the code at work.

import { linesAt } from './draft.ts';
import { wordsOf } from './likeness.ts';
import { allParts, isDefinition, type Part, type Source } from './parts.ts';

const TEST_FILE = /(^|\/)(tests?|spec|__tests__)\/|(^|\/)test_|[._](test|spec)\.\w+$|Tests?\.\w+$/;
/** The names that test runners and compilers give to entry points. */
const ENTRY_POINT = /^([mM]ain$|[tT]est(s?$|[_A-Z ])|Example|(it|describe) )/;
const EXPORTED = /^(module\.exports|exports\.|__all__$)/;
const CONSTANT = /^[A-Z_][A-Z\d_]+$/;

export function isTestFile(file: string): boolean {
  return TEST_FILE.test(file);
}

export function isEntryPoint(part: Part): boolean {
  return isDefinition(part) && ENTRY_POINT.test(part.name);
}

export function withoutExamples(file: string, target: Source, block: Source, isKnown: (part: Part) => boolean): Part[] {
  const textOf = (part: Part) => linesAt(block.lines, part).join('\n');
  const written = block.parts.filter(isDefinition);
  const isMain = (part: Part) => part.name.toLowerCase() === 'main';
  // Rust keeps its tests beside the code.
  const holdsTests = isTestFile(file) || allParts(target.parts).some((part) => isEntryPoint(part) && !isMain(part));
  const isAskedFor = (part: Part) => (isMain(part) ? written.length === 1 : holdsTests);
  const definitions = written.filter((part) => !isEntryPoint(part) || isKnown(part) || isAskedFor(part));
  const used = new Set(definitions.flatMap((part) => wordsOf(textOf(part))));

  return block.parts.filter((part) => {
    if (part.kind !== 'value') return definitions.includes(part);
    if (EXPORTED.test(part.name)) return isKnown(part) || !target.lines.some((line) => line.startsWith('export '));
    const leads = part.line < (definitions[0]?.line ?? 0);
    if (!leads && definitions.some(({ name }) => textOf(part).includes(`${name}(`))) return false;
    return (
      isKnown(part) || CONSTANT.test(part.name) || textOf(part).startsWith('export ') || (leads && used.has(part.name))
    );
  });
}
