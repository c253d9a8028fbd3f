// TAP, as node:test and tape write it.
import { type Format, indentOf, type Printed, sections, until } from './format.ts';
import { nodeCrash } from './javascript.ts';

const RESULT = /^( *)(not )?ok \d+(?: -)? ?(.*)$/;
const unescaped = (name: string) => name.replace(/\\([#\\])/g, '$1');

/** The top-level fields of the YAML under a result. tape's is not always valid, so no parser would do. */
function fieldsOf(body: string[]): Map<string, string[]> {
  if (body[0]?.trim() !== '---') return new Map();
  const block = until(body.slice(1), new RegExp(`^ {${indentOf(body[0])}}\\.\\.\\.$`));
  const field = new RegExp(`^ {${indentOf(block[0] ?? '')}}(\\w+): *(.*)$`);
  return new Map(
    sections(block, field).map(({ heading: [, key = '', value = ''], body }) => [
      key,
      /^([|>]-?)?$/.test(value) ? body : [value],
    ]),
  );
}

function detailsOf(fields: Map<string, string[]>, name: string): Pick<Printed, 'message' | 'trace'> {
  const field = (key: string) => fields.get(key) ?? [];
  const unquoted = (key: string) => field(key).map((line) => line.replace(/^(['"])(.*)\1$/, '$2'));
  const trace = [...field('stack'), ...field('at'), ...field('location')];
  if (fields.has('error')) {
    const [first = '', ...rest] = unquoted('error');
    return { message: [[...unquoted('name'), first.trim()].join(': '), ...rest], trace };
  }
  const values = ['expected', 'actual'].filter((key) => fields.has(key));
  return {
    message: [
      name,
      ...values.map(
        (key) =>
          `${key}: ${field(key)
            .map((line) => line.trim())
            .join(' ')}`,
      ),
    ],
    trace,
  };
}

export const tap: Format = (lines) => {
  const printed: Printed[] = [];
  const suites: string[] = [];
  const seen = new Map<string, number>();
  let comments: string[] = [];
  let title = '';
  let isNested = false;
  for (const { heading, body } of sections(lines, /^(?: *(?:(?:not )?ok \d+|# Subtest: )|# ).*/)) {
    const [line] = heading;
    const subtest = /^ *# Subtest: (.*)/.exec(line)?.[1];
    const [, indent = '', failed, text] = RESULT.exec(line) ?? [];
    if (subtest !== undefined) {
      isNested = true;
      suites.splice(indentOf(line) / 4, suites.length, unescaped(subtest));
      continue;
    }
    if (text === undefined) {
      title = line.slice(2);
      comments.push(title);
      continue;
    }
    const name = unescaped(text);
    const before = comments;
    comments = [];
    // tape names its tests in comments, and many of their assertions alike. Those that pass are counted too, so
    // that mending one does not rename the next.
    const path = (isNested ? [...suites.slice(0, indent.length / 4), name] : [title, name]).filter(Boolean).join(' > ');
    const count = (seen.get(path) ?? 0) + 1;
    seen.set(path, count);
    if (!failed || /(^| )# (TODO|SKIP)/i.test(text)) continue;
    const fields = fieldsOf(body);
    if (fields.get('failureType')?.[0] === "'subtestsFailed'") continue;
    const file = /^'(.+):\d+:\d+'$/.exec(fields.get('location')?.[0] ?? '')?.[1];
    const [crash] = fields.has('exitCode') ? nodeCrash(before) : [];
    const id = file ? `${file} > ${path}` : path + (count > 1 ? ` (${count})` : '');
    if (crash) printed.push({ ...crash, id: name });
    else printed.push({ id, test: isNested ? name : title || name, ...detailsOf(fields, name) });
  }
  // An exception ends tape before it has written its plan.
  const isCutShort = lines.some((line) => /^TAP version/.test(line)) && !lines.some((line) => /^1\.\.\d/.test(line));
  const crashes = isCutShort ? nodeCrash(lines) : [];
  return [...printed, ...crashes.map((crash) => ({ ...crash, id: title || crash.id, test: title || undefined }))];
};
