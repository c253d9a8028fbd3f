/** A small project with a chain of calls: main → checkIn → Loan.close → lateFee. */
export const LIBRARY = {
  'README.md': '# Library\n\nLends books to its members.\n',
  'package.json': '{ "bin": "src/main.ts" }\n',
  '.env': 'TOKEN=secret\n',
  'src/fees.ts': `/** Charges for each day overdue. */
export function lateFee(days: number): number {
  return days * 10;
}
`,
  'src/loans.ts': `import { lateFee } from './fees';
export class Loan {
  close() {
    return lateFee(3);
  }
}
export class ShortLoan extends Loan {}
`,
  'src/desk.ts': `import type { Loan } from './loans';
export function checkIn(loan: Loan) {
  return loan.close();
}
export function lose(anything) {
  anything.close();
}
`,
  'src/main.ts': `import { checkIn } from './desk';
import { Loan } from './loans';
checkIn(new Loan());
`,
  'test/desk.test.ts': `import { checkIn } from '../src/desk';
function testCheckIn() {
  checkIn(undefined);
}
`,
};

/** Modules in ten folders. Each has a class whose methods call the module before, and one function that all share. */
export function manyFiles(count) {
  const name = (n) => `part${n % 10}/module${n}`;
  const modules = Array.from({ length: count }, (_, n) => {
    const before = Math.max(0, n - 1);
    const methods = Array.from(
      { length: 12 },
      (_, m) =>
        `  /** Step ${m} of task ${n}. */\n  step${m}(other: Task${before}) {\n    return other.step${(m + 1) % 12}(shared());\n  }\n`,
    );
    const imports = `import { shared } from '../shared';\n${n ? `import { Task${before} } from '../${name(before)}';\n` : ''}`;
    return [`${name(n)}.ts`, `${imports}export class Task${n} {\n${methods.join('')}}\n`];
  });
  return { 'shared.ts': 'export function shared() {}\n', ...Object.fromEntries(modules) };
}
