// pytest, unittest and plain tracebacks.
import { after, type Format, matching, type Printed, sections, until, without } from './format.ts';

const FILE_LINE = /^(E?\s+)?File ".+", line \d+/;
const PYTEST_PLACE = /^(?!E )\S.*?\.\w+:\d+:( |$)/;
const CARETS = /^\s*[~^]+$/;

/** The last traceback's innermost line of source, and its error. */
function traceback(lines: string[]): Pick<Printed, 'message' | 'trace'> {
  const rest = lines.slice(lines.findLastIndex((line) => FILE_LINE.test(line)) + 1);
  return { message: without(rest, CARETS), trace: matching(lines, FILE_LINE).reverse() };
}

function pytestMessage(body: string[]): string[] {
  // Of chained exceptions, the last is the one that failed the test.
  const end = body.findLastIndex((line) => /^E( |$)/.test(line));
  if (end < 0)
    return without(body, PYTEST_PLACE)
      .map((line) => line.replace(/^\d{3,}( |$)/, ''))
      .slice(-12);
  const start = body.findLastIndex((line, index) => index < end && !/^E( |$)/.test(line));
  const before = without(body.slice(0, start + 1), CARETS);
  const source = before.slice(before.findLastIndex((line) => PYTEST_PLACE.test(line)) + 1);
  const marked = matching(source, /^>/).slice(-1);
  const error = body.slice(start + 1, end + 1).map((line) => line.slice(1));
  const shown = marked.length ? marked.map((line) => line.slice(1)) : source.slice(0, 3);
  return [...shown, ...without(without(until(error, /^\s+Full diff:/), FILE_LINE), /^\s*(\? |[~^]+$|Use -v)/)];
}

function pytestDetails(body: string[]): Pick<Printed, 'message' | 'trace'> {
  const trace = body.filter((line) => PYTEST_PLACE.test(line) || FILE_LINE.test(line));
  return { message: pytestMessage(body), trace: trace.reverse() };
}

/** A parameter in brackets may itself hold " - ". */
const SUMMARY = /^(?:FAILED|ERROR|SUBFAILED([([].*?[)\]])) ([^\s:][^:]*?\.\w+(?:::[^\s[]+(?:\[.*?\])?)?)(?: - (.*))?$/;

export const pytest: Format = (lines) => {
  const details = new Map<string, string[][]>();
  for (const { heading, body } of sections(lines, /^_+ (?!_ )(.+) _+$/, /^(={3,}|-{3,}) \w/)) {
    const title = (heading[1] ?? '').replace(/^(ERROR (collecting|at \w+ of)|\[doctest\]) /, '');
    if (!details.has(title)) details.set(title, []);
    details.get(title)?.push(body);
  }
  // Tests of the same name in different files come in the same order in both lists.
  for (const bodies of details.values()) bodies.reverse();
  const summary = sections(after(lines, /^=+ short test summary info/), SUMMARY);
  return summary.map(({ heading }) => {
    const [, label, id = '', reason = ''] = heading;
    const subtest = label ? ` ${label}` : '';
    const [, name = '', parameters = ''] = /^([^[]*)(.*)$/.exec(id) ?? [];
    const inside = name.split('::').slice(1);
    const body = details.get(inside.length ? inside.join('.') + parameters + subtest : id)?.pop() ?? [reason];
    return { id: id + subtest, test: inside.at(-1), ...pytestDetails(body) };
  });
};

/** This ends pytest before any test has run. */
export const conftest: Format = (lines) =>
  sections(lines, /^\w+ while loading conftest '(.+)'\.$/).map(({ heading: [, id = ''], body }) => ({
    id,
    ...pytestDetails(body),
  }));

export const unittest: Format = (lines) =>
  sections(lines, /^(?:FAIL|ERROR): (\S+) \(([\w.]+)\)(.*)$/, /^(={70}$|Ran \d+ tests? in )/).map(
    ({ heading, body }) => {
      const [, test = '', owner = '', subtest = ''] = heading;
      const id = owner.endsWith(`.${test}`) ? owner : `${owner}.${test}`;
      return { id: id + subtest, test, ...traceback(without(after(body, /^-{70}$/), /^-{70}$/)) };
    },
  );

export const pythonCrash: Format = (lines) => {
  const { message, trace } = traceback(lines);
  const error = message.findIndex((line) => /^[\w.]+(:|$)/.test(line));
  if (trace.length === 0 || error < 0) return [];
  const id = `${/"(.+)"/.exec(trace[0] ?? '')?.[1]}: ${message[error]}`;
  return [{ id, message: message.slice(0, error + 1), trace }];
};
