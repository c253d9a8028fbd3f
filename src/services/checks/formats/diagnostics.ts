// What compilers, type checkers and linters say about a place in a file.
import { type Format, type Printed, sections } from './format.ts';

const FILE = String.raw`((?:[A-Za-z]:)?[^\s:][^:]*?\.\w+)`;
/** Each gives a file, a line and a text. */
const ONE_LINE = [
  String.raw`^(?:vet: )?${FILE}:(\d+)(?::\d+)?: (.+)`,
  String.raw`^${FILE}\((\d+),\d+\): (.+)`,
  String.raw`^ *${FILE}:(\d+):\d+ - (.+)`,
  String.raw`^\[ERROR\] ${FILE}:\[(\d+),\d+\] (.+)`,
].map((source) => new RegExp(source));
const REMARK = /^(note|warning|information)\b/;

function diagnostic(file: string, line: string, text: string, more: string[] = []): Printed {
  const name = file.replace(/^\.\//, '');
  // Some messages point to another line, which moves too.
  const steady = text.replace(/\b(lines? )\d+|(\.\w+):\d+(:\d+)?/g, '$1$2');
  return { id: `${name}: ${steady}`, message: [text, ...more], trace: [`${name}:${line}`] };
}

const oneLiners: Format = (lines) =>
  lines.flatMap((line, index) => {
    const [, file = '', number = '', text] = ONE_LINE.map((pattern) => pattern.exec(line)).find(Boolean) ?? [];
    if (!text || REMARK.test(text)) return [];
    // tsc and Go go on in indented lines, where gcc shows the source.
    const next = lines.slice(index + 1, index + 4);
    const end = next.findIndex((one) => !/^\s/.test(one) || ONE_LINE.some((pattern) => pattern.test(one)));
    const more = (end < 0 ? next : next.slice(0, end)).map((one) => one.replace(/^\s+\d*\s?\|[\s~^]*/, ''));
    return [diagnostic(file, number, text.replace(' [*]', ''), more)];
  });

const eslint: Format = (lines) =>
  sections(lines, /^\S.*\.\w+$/, /^$/).flatMap(({ heading: [file], body }) =>
    sections(body, /^ +(\d+):\d+ +error +(.+)/).map(({ heading: [, line = '', text = ''] }) =>
      diagnostic(file, line, text.replace(/ {2,}/g, ' ')),
    ),
  );

const biome: Format = (lines) =>
  sections(lines, /^(\S[^:]*):(\d+):\d+ (\S+) .*━$/, /━$/).flatMap(
    ({ heading: [, file = '', line = '', rule], body }) => {
      const text = /^ {2}[×✖] (.+)/.exec(body.find(Boolean) ?? '')?.[1];
      const source = body.find((one) => /^ +> +\d+ │/.test(one))?.replace(/^[^│]*│/, '');
      return text ? [diagnostic(file, line, `${rule}: ${text}`, [source ?? ''])] : [];
    },
  );

/** rustc and ruff put the place under the message. */
const arrows: Format = (lines) =>
  lines.flatMap((line, index) => {
    const [, file = '', number] = /^ *--> (.+):(\d+):\d+$/.exec(line) ?? [];
    const text = lines[index - 1] ?? '';
    if (!number || !/^(error|[A-Z]+\d+ |invalid-syntax)/.test(text)) return [];
    const excerpt = lines.slice(index + 1, index + 8);
    const marked = excerpt.findIndex((one) => /^ +\|.*\^/.test(one));
    const shown = marked < 1 ? [] : excerpt.slice(marked - 1, marked + 1);
    return [
      diagnostic(
        file,
        number,
        text.replace(' [*]', ''),
        shown.map((one) => one.replace(/^[ \d]*\|[ ^|-]*/, '')),
      ),
    ];
  });

export const diagnostics: Format = (lines) => [oneLiners, eslint, biome, arrows].flatMap((format) => format(lines));
