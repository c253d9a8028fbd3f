// Finds the example calls in a request, and the values that it mentions after each. No word of it need be understood.

export interface Example {
  /** Such as `total([1, 2])`. */
  call: string;
  /** The values that are written between it and the next example, in their plain form. */
  values: string[];
}

const MAX_EXAMPLES = 6;
const MAX_CALL = 300;
const QUOTED = /"(?:[^"\\\n]|\\.)*"|(?<![\p{L}\d])'(?:[^'\\\n]|\\.)*'|“[^”\n]*”/gu;
const CALL_START = /(?<![\w.$])(?:new )?[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*\(/g;
const CONSTANT = /^(true|false|none|null|nil|undefined|nan|inf|infinity)$/i;
/** A name that stands alone as an argument is a parameter, so the call is a signature. */
const BARE_ARGUMENT = /[(,]\s*(?:\*|\.\.\.|([A-Za-z_]\w*)\s*(?:[,)]|:\s*[a-z]+\s*[,)=]| [\w[*]))/g;
const BARE_VALUE = /(?<![A-Za-z\d_.])(-?\d(?:[\w.:+-]*\w)?%?|[A-Za-z]+)(?![A-Za-z\d_])/g;
/** A call with such a path could reach the user's own files, outside the copy. */
const REAL_PATH = /["'](~|\/\w|\/["']|\.\.|[A-Za-z]:[\\/])/;
const ERROR_NAME = /^[A-Z]\w*(Error|Exception)$/;

export function examplesIn(request: string): Example[] {
  const masked = withoutStrings(request);
  const spans: [start: number, end: number][] = [];
  for (const { index: start } of masked.matchAll(CALL_START)) {
    const end = start >= (spans.at(-1)?.[1] ?? 0) ? endOfChain(masked, start) : undefined;
    if (end && end - start <= MAX_CALL) spans.push([start, end]);
  }
  const calls = spans.filter(
    ([start, end]) => isRunnable(masked.slice(start, end)) && !REAL_PATH.test(request.slice(start, end)),
  );
  return calls.slice(0, MAX_EXAMPLES).map(([start, end], at) => {
    const next = calls[at + 1]?.[0] ?? request.length;
    return { call: request.slice(start, end), values: valuesIn(request.slice(end, next)) };
  });
}

/** The form in which values are compared: as a person writes one, and as a language prints it, should be the same. */
export function plainForm(value: string): string {
  if (/^[[{(]/.test(value))
    return value
      .replace(/["'\s,[\]{}()]/g, ' ')
      .replace(/ +/g, ' ')
      .replace(/ ?: /g, ':')
      .trim()
      .toLowerCase();
  if (CONSTANT.test(value)) return value.toLowerCase().replace(/^(none|nil)$/, 'null');
  return /^-?\d+\.\d*0$/.test(value) ? String(Number(value)) : value;
}

/** Of the same length. */
function withoutStrings(text: string): string {
  return text.replace(QUOTED, (quoted) => `"${'_'.repeat(quoted.length - 2)}"`);
}

function isRunnable(call: string): boolean {
  const hasParameter = [...call.matchAll(BARE_ARGUMENT)].some(
    ([, name = '']) => !CONSTANT.test(name) && name !== 'lambda',
  );
  return !hasParameter && /\(.*[\d"[{].*\)/s.test(call);
}

/** Goes on over `.name`, `(…)` and `[…]`. Undefined when a bracket is left open. */
function endOfChain(text: string, start: number): number | undefined {
  let at = text.indexOf('(', start);
  for (;;) {
    const member = /^\.[A-Za-z_]\w*/.exec(text.slice(at, at + 80))?.[0];
    if (member) at += member.length;
    else if (text[at] !== '(' && text[at] !== '[') return at;
    else at = endOfGroup(text, at) ?? Number.NaN;
    if (Number.isNaN(at)) return undefined;
  }
}

function endOfGroup(text: string, start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < Math.min(text.length, start + MAX_CALL); at++) {
    if ('([{'.includes(text.charAt(at))) depth++;
    if (')]}'.includes(text.charAt(at)) && --depth === 0) return at + 1;
  }
  return undefined;
}

export function valuesIn(text: string): string[] {
  const masked = withoutStrings(text);
  const values: string[] = [];
  let rest = '';
  for (let at = 0; at < text.length; at++) {
    const opener = masked.charAt(at);
    const isGroup = '[{'.includes(opener) || (opener === '(' && /^\([\d"[(-]/.test(masked.slice(at, at + 2)));
    const end = isGroup ? endOfGroup(masked, at) : opener === '"' ? masked.indexOf('"', at + 1) + 1 : undefined;
    if (end) values.push(isGroup ? text.slice(at, end) : unescaped(text.slice(at + 1, end - 1)));
    rest += end ? ' ' : text.charAt(at);
    at = end ? end - 1 : at;
  }
  const bare = (rest.match(BARE_VALUE) ?? []).filter(
    (word) => /\d/.test(word) || CONSTANT.test(word) || ERROR_NAME.test(word),
  );
  const inCode = [...rest.matchAll(/`([^`\n]+)`/g)].map(([, code = '']) => code);
  return [...values, ...bare, ...inCode].map(plainForm);
}

function unescaped(text: string): string {
  return text.replace(/\\(["'\\nt])/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);
}
