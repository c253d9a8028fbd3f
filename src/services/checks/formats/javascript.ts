// Jest, Vitest, mocha, the spec reporter of node:test, and a script that dies.
import {
  after,
  type Format,
  indentOf,
  matching,
  type Printed,
  STACK_LINE,
  sections,
  until,
  without,
} from './format.ts';

const EXCERPT = /^\s*(> *)?(\d+ ?)?\|/;
const DIFF_LEGEND = /^\s*[-+] (expected|actual|received)( +[-+] (expected|actual|\d+))?$/i;

function stackError(lines: string[]): Pick<Printed, 'message' | 'trace'> {
  return { message: until(lines, STACK_LINE), trace: matching(lines, STACK_LINE) };
}

export const jest: Format = (lines) =>
  sections(
    until(lines, /^Summary of all failing tests/),
    /^ ?FAIL +(.+?)( \([\d.]+ m?s\))?$/,
    /^( ?PASS |Test Suites:)/,
  ).flatMap(({ heading: [, file], body }) =>
    sections(body, /^ {2}● (?!Console$)(.+)/, /^ {2}● /).map(({ heading: [, name = ''], body }) => {
      const { message, trace } = stackError(body);
      const source = matching(message, /^\s*> *\d+ \|/).map((line) => line.replace(EXCERPT, ''));
      const test = name === 'Test suite failed to run' ? undefined : name.split(' › ').at(-1);
      const error = without(until(message, EXCERPT), /^\s*expect\(\w+\)/);
      return {
        id: `${file?.replace(/^\.\//, '')} › ${name}`,
        test,
        message: [...source, ...error],
        trace: trace.length ? trace : message,
      };
    }),
  );

export const vitest: Format = (lines) => {
  const failures = sections(after(lines, /^⎯+ Failed (Suites|Tests)/), /^ FAIL +(.+)/, /^⎯/);
  // Tests that fail alike are listed together above one error.
  let shared: string[] = [];
  const printed = failures.toReversed().map(({ heading: [, name = ''], body }) => {
    if (body.length === 0) body = shared;
    shared = body.slice(0, 200);
    const source = body[body.findIndex((line) => /^\s+\|\s+\^/.test(line)) - 1] ?? '';
    return {
      id: name.replace(/ \[ .* \]$/, ''),
      test: name.includes(' > ') ? name.split(' > ').at(-1) : undefined,
      message: [source.replace(EXCERPT, ''), ...until(body, /^ ❯ /)],
      trace: matching(body, /^ ❯ /),
    };
  });
  return printed.reverse();
};

export const mocha: Format = (lines) =>
  sections(after(lines, /^ {2}\d+ failing$/), /^ {2}\d+\) (.*)/).map(({ heading: [, first = ''], body }) => {
    // The titles stand one under another, and the last ends with a colon.
    const all = [first, ...body];
    const count = all.findIndex((line) => line.endsWith(':')) + 1 || 1;
    const titles = all.slice(0, count).map((title) => title.trim().replace(/:$/, ''));
    const { message, trace } = stackError(all.slice(count));
    // Node's assert prints a diff, and mocha another after it.
    const legends = matching(message, DIFF_LEGEND);
    const once = legends.length > 1 ? message.slice(0, message.lastIndexOf(legends.at(-1) ?? '')) : message;
    return { id: titles.join(' > '), test: titles.at(-1), message: once, trace };
  });

const FAILING_TESTS = /^✖ failing tests:/;
const withoutTime = (name: string) => name.replace(/ \([\d.]+ms\)$/, '');

/** For each name that failed, the suites of the tests so named, the last first. */
function failedSuites(lines: string[]): Map<string, string[][]> {
  const found = new Map<string, string[][]>();
  const open: string[] = [];
  for (const line of until(lines, FAILING_TESTS)) {
    const [, mark, title = ''] = /^ *([▶✖]) (.+)/.exec(line) ?? [];
    const name = withoutTime(title);
    if (mark === '▶') open.splice(indentOf(line) / 2, open.length, name);
    if (mark !== '✖') continue;
    if (!found.has(name)) found.set(name, []);
    found.get(name)?.push(open.slice(0, indentOf(line) / 2));
  }
  for (const suites of found.values()) suites.reverse();
  return found;
}

export const nodeSpec: Format = (lines) => {
  const failures = sections(after(lines, FAILING_TESTS), /^test at ((.+):\d+:\d+)$/);
  if (failures.length === 0) return [];
  const suites = failedSuites(lines);
  // A file that could not be loaded is listed as a test, with its error above its name.
  const above = sections(until(lines, FAILING_TESTS).toReversed(), /^[✖✔] (.+)/);
  const crashes = new Map(above.map(({ heading, body }) => [heading[1], nodeCrash(body.reverse())[0]]));
  return failures.flatMap(({ heading: [, place = '', file = ''], body }) => {
    const title = /^✖ (.+)/.exec(body[0] ?? '')?.[1];
    if (!title || / # TODO/.test(title)) return [];
    const test = withoutTime(title);
    const crash = test.endsWith(file) && crashes.get(title);
    if (crash) return [{ ...crash, id: file }];
    const { message, trace } = stackError(body.slice(1));
    const id = [file, ...(suites.get(test)?.pop() ?? []), test].join(' > ');
    return [{ id, test, message, trace: [...trace, place] }];
  });
};

export const nodeCrash: Format = (lines) => {
  const version = lines.findLastIndex((line) => /^Node\.js v\d/.test(line));
  const shown = version < 0 ? lines : lines.slice(0, version);
  // Above an uncaught error Node prints the place, the line of source and a caret.
  const caret = shown.findLastIndex((line, index) => /^\s*\^+$/.test(line) && /:\d+$/.test(shown[index - 2] ?? ''));
  const start = caret < 0 ? shown.findLastIndex((line) => /^\w*(Error|Exception)\b/.test(line)) : caret + 1;
  const { message, trace } = stackError(shown.slice(start));
  if (start < 0 || (trace.length === 0 && version < 0)) return [];
  const [place = '', source = ''] = caret < 0 ? [] : shown.slice(caret - 2, caret);
  const isOwn = !/^node:|node_modules/.test(place);
  return [{ id: message.find(Boolean) ?? place, message: [isOwn ? source : '', ...message], trace: [place, ...trace] }];
};
