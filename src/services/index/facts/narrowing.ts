// After a test such as `x instanceof T`, `x` has that type wherever the test is known to have passed.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Expr } from './facts.ts';
import type { Reader } from './reader.ts';

type Proof = [name: string, value: Expr];

/** What a node proves when it is true. The node has been read, so its calls are known. */
export type Test = (node: PlainNode, read: Reader) => Proof | undefined;

const AND = /^(&&|and)$/;
const OR = /^(\|\||or)$/;
const NOT = /^(!|not)\s*$/;
const EXIT = /^(return|throw|raise|continue|break)/;
const MAX_DEPTH = 12;

/** Narrows for a range of the source, in which the condition is known to be true, or known to be false. */
export function narrow(read: Reader, test: Test, condition: PlainNode, holds: boolean, block: [number, number]): void {
  for (const [name, value] of proofs(read, test, condition, holds, 0)) {
    read.bind(name, value, block[0], { block, local: true });
  }
}

/** Reads an `if` or a conditional expression, and gives the values of its branches. */
export function branches(read: Reader, test: Test, parts: (PlainNode | undefined)[], expected?: Expr): Expr[] {
  const [condition, consequence, ...alternatives] = parts;
  read.visit(condition);
  const end = alternatives.at(-1)?.end;
  if (condition && consequence) {
    narrow(read, test, condition, true, [consequence.start, consequence.end]);
    const last = consequence.type.endsWith('block') ? consequence.last : consequence;
    const rest = EXIT.test(last?.type ?? '') ? read.blockEnd : end;
    if (rest) narrow(read, test, condition, false, [Math.max(condition.end, consequence.end), rest]);
  }
  return [consequence, ...alternatives].map((branch) => read.visit(branch, expected));
}

/** Reads a binary expression, whose right side may run only if its left side is true, or only if it is false. */
export function operands(read: Reader, test: Test, node: PlainNode, expected?: Expr): Expr[] {
  const [left, right] = [node.first, node.last];
  const first = read.visit(left, expected);
  const { operator } = node;
  if (left && right && (AND.test(operator) || OR.test(operator))) {
    narrow(read, test, left, AND.test(operator), [right.start, right.end]);
  }
  return [first, read.visit(right, expected)];
}

function proofs(read: Reader, test: Test, node: PlainNode, holds: boolean, depth: number): Proof[] {
  const { first, parts } = node;
  if (!first || depth > MAX_DEPTH) return [];
  const within = (part: PlainNode, value = holds) => proofs(read, test, part, value, depth + 1);
  if (node.type === 'parenthesized_expression') return within(first);
  if (parts.length === 1 && NOT.test(node.textBefore(first))) return within(first, !holds);
  if ((holds ? AND : OR).test(node.operator)) return parts.flatMap((part) => within(part));
  if ((holds ? OR : AND).test(node.operator)) {
    const [[left], [right]] = [within(first), within(node.last ?? first)];
    return left && left[0] === right?.[0] ? [[left[0], ['either', [left[1], right[1]]]]] : [];
  }
  const proof = holds ? test(node, read) : undefined;
  return proof ? [proof] : [];
}
