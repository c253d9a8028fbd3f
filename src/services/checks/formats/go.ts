// go test, with or without -v.
import { diagnostics } from './diagnostics.ts';
import { type Format, matching, type Printed, sections, until, without } from './format.ts';

const MARKER = /^ *(?:--- (FAIL|PASS|SKIP):|=== (?:RUN|CONT|NAME|PAUSE)) +(\S+)/;
const PANIC = /^(panic|fatal error): /;
const LOG_PLACE = /^\s+[^\s:]+\.go:\d+: ?/;

function detailsOf(lines: string[]): Pick<Printed, 'message' | 'trace'> {
  const logs = until(lines, PANIC);
  const panic = lines.slice(logs.length);
  const reason = panic.slice(0, 1).map((line) => line.replace(/ \[recovered.*/, ''));
  const said = without(logs, /^(FAIL$|exit status|\s+(Error Trace|Test):)/).map((line) => line.replace(LOG_PLACE, ''));
  const places = logs.flatMap((line) => LOG_PLACE.exec(line)?.[0] ?? []);
  return { message: [...reason, ...said], trace: [...matching(panic, /^\t/), ...places] };
}

function packageFailures(name: string, lines: string[]): Printed[] {
  const logs = new Map<string, string[][]>();
  const failed = new Set<string>();
  const marked = sections(lines, MARKER);
  for (const {
    heading: [, result, test = ''],
    body,
  } of marked) {
    if (result === 'FAIL') failed.add(test);
    if (!logs.has(test)) logs.set(test, []);
    logs.get(test)?.push(body);
  }
  const parents = new Set([...failed].map((test) => test.slice(0, Math.max(0, test.lastIndexOf('/')))));
  // The import path ends with the package's folder.
  const folders = name.split('/').map((_, index, parts) => parts.slice(index + 1).join('/'));
  const printed = [...failed].flatMap((test) => {
    const details = detailsOf(logs.get(test)?.flat() ?? []);
    if (parents.has(test) && details.trace.length === 0) return [];
    return [{ id: `${name}.${test}`, test: test.split('/')[0], folders, ...details }];
  });
  if (printed.length || !lines.some((line) => PANIC.test(line))) return printed;
  // A timeout or a stack overflow ends the program with no test marked as failed.
  const running = marked.at(-1)?.heading[2];
  const details = detailsOf(lines.slice(until(lines, PANIC).length));
  return [{ id: running ? `${name}.${running}` : name, test: running?.split('/')[0], folders, ...details }];
}

export const goTest: Format = (lines) => {
  // A package is named after its output.
  const packages = sections(lines.toReversed(), /^(FAIL|ok {2}|\? {3})\t(\S+)(.*)/).reverse();
  const failed = packages.filter(({ heading }) => heading[1] === 'FAIL');
  const isUnbuilt = failed.some(({ heading }) => /\[(build|setup) failed\]/.test(heading[3] ?? ''));
  return [
    ...(isUnbuilt ? diagnostics(matching(lines, /^\S/)) : []),
    ...failed.flatMap(({ heading: [, , name = ''], body }) => packageFailures(name, body.reverse())),
  ];
};
