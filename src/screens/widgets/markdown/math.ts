// Common LaTeX as Unicode text. What it does not know stays as it was written.
import { createRequire } from 'node:module';

type Tables = typeof import('unicodeit/ts_dist/js/data.js');

const TOKEN = /\\[a-zA-Z]+|\\[\s\S]|[\s\S]/gu;
const OPERATORS = /^\\(a?r?c?(sin|cos|tan|cot|sec|csc)h?|log|ln|exp|lim|max|min|sup|inf|det|gcd|arg|deg|dim|b?mod)$/;
const AS_TEXT = /^\\(text\w*|math(rm|bf|it|sf|tt)|operatorname|boldsymbol|boxed)$/;
const SILENT = /^\\(left|right|[bB]igg?[lr]?|displaystyle|limits|!)$/;
const SPACES = /^(\\[,;: ]|\\q?quad|&|~)$/;
const EXTRA: Record<string, string> = { '\\\\': '\n', '\\dots': '…', '\\implies': '⇒', '\\iff': '⇔', '\\|': '‖' };
const MAX_DEPTH = 30;

let symbols: Map<string, string> | undefined;

function symbol(name: string): string | undefined {
  if (!symbols) {
    // Four thousand names, read only once a reply has mathematics in it.
    const tables: Tables = createRequire(import.meta.url)('unicodeit/ts_dist/js/data.js');
    const pairs = [...tables.replacements, ...tables.combiningmarks, ...tables.subsuperscripts] as [string, string][];
    symbols = new Map([...pairs, ...Object.entries(EXTRA)]);
  }
  return symbols.get(name);
}

export function mathToUnicode(source: string): string {
  const tokens = source.replace(/\s+/g, ' ').match(TOKEN) ?? [];
  const text = sequence(tokens.reverse(), 0);
  return text
    .replace(/ *\n */g, '\n')
    .replace(/ +/g, ' ')
    .trim();
}

/** `tokens` is a stack, with the next one last. */
function sequence(tokens: string[], depth: number, closer?: string): string {
  let text = '';
  while (tokens.length && tokens.at(-1) !== closer) text += term(tokens, depth);
  tokens.pop();
  return text;
}

function term(tokens: string[], depth: number): string {
  const token = tokens.pop() ?? '';
  if (depth > MAX_DEPTH) return token;
  const argument = () => {
    while (tokens.at(-1) === ' ') tokens.pop();
    return term(tokens, depth + 1);
  };
  if (token === '{') return sequence(tokens, depth + 1, '}');
  if (token === '^' || token === '_') return script(token, argument());
  if (SPACES.test(token)) return ' ';
  if (SILENT.test(token)) return '';
  if (!token.startsWith('\\')) return token;
  if (OPERATORS.test(token)) return token.slice(1);
  if (AS_TEXT.test(token)) return argument();
  if (/^\\[dt]?frac$/.test(token)) return `${grouped(argument())}/${grouped(argument())}`;
  if (token === '\\binom') return `C(${argument()}, ${argument()})`;
  if (token === '\\begin' || token === '\\end') return argument() && '';
  if (token === '\\sqrt') {
    const degree = tokens.at(-1) === '[' && tokens.pop() ? script('^', sequence(tokens, depth + 1, ']')) : '';
    return `${degree}√${grouped(argument())}`;
  }
  if (/^\\math(bb|cal|frak)$/.test(token))
    return [...argument()].map((one) => symbol(`${token}{${one}}`) ?? one).join('');
  const known = symbol(token);
  if (known && /^\p{M}$/u.test(known)) return argument() + known;
  if (known || token.length === 2) return known ?? token.slice(1);
  return tokens.at(-1) === '{' ? `${token}{${argument()}}` : token;
}

function script(sign: string, text: string): string {
  if (text === '∘') return '°';
  const raised = [...text.replaceAll(' ', '')].map((one) => symbol(sign + one));
  if (raised.every(Boolean)) return raised.join('');
  return sign + ([...text].length > 1 ? `(${text})` : text);
}

function grouped(text: string): string {
  return /^[\p{L}\p{N}\p{M}.√∂]+$/u.test(text) && !/^\d+\p{L}/u.test(text) ? text : `(${text})`;
}
