// The lines that differ from a given one by one of the commonest slips. A small model tends to copy such a slip,
// while a failing test tells the right line from the others in a fraction of a second.
import { escapeRegExp } from '../../services/text/wording.ts';

export interface NearMiss {
  text: string;
  /** How common that slip is, from 0 to 1. */
  likelihood: number;
}

type Slip = [pattern: RegExp, replacements: string[], likelihood: number];

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\s(#|\/\/)\s.*/g;
const OPERAND = String.raw`[\w.]+(?:\[[\w.]+\])?`;
const MAX_NAMES = 4;

const SLIPS: Slip[] = [
  [/ <= /g, [' < '], 1],
  [/ >= /g, [' > '], 1],
  [/ < /g, [' <= '], 1],
  [/ > /g, [' >= '], 1],
  [/ <(=?) /g, [' >$1 '], 0.5],
  [/ >(=?) /g, [' <$1 '], 0.5],
  [/ ==(=?) /g, [' !=$1 '], 0.5],
  [/ !=(=?) /g, [' ==$1 '], 0.5],
  [/ and /g, [' or '], 0.8],
  [/ or /g, [' and '], 0.8],
  [/ && /g, [' || '], 0.8],
  [/ \|\| /g, [' && '], 0.8],
  [/\bnot |!(?=[\w(])/g, [''], 0.6],
  [/ \+(=?) /g, [' -$1 ', ' *$1 '], 0.5],
  [/ -(=?) /g, [' +$1 '], 0.6],
  [/ \*(=?) /g, [' /$1 ', ' +$1 '], 0.3],
  [/ \/{1,2}(=?) /g, [' *$1 ', ' %$1 '], 0.3],
  [/ [-+] 1\b/g, [''], 0.8],
  [/\b(min|Min)\(/g, ['max('], 0.6],
  [/\b(max|Max)\(/g, ['min('], 0.6],
  [/\bTrue\b/g, ['False'], 0.6],
  [/\bFalse\b/g, ['True'], 0.6],
  [/\btrue\b/g, ['false'], 0.6],
  [/\bfalse\b/g, ['true'], 0.6],
  [/(?<![\w.])0(?![\w.])/g, ['1', '-1'], 0.5],
  [/(?<![\w.])1(?![\w.])/g, ['0', '2'], 0.5],
  // An index, a bound or a counter that is one off.
  [/(?<=[[(:]|, |[^=!]= )(\w{1,5}|len\(\w+\)|\w+\.length)(?=[\]):]|;?\s*$)/g, ['$1 + 1', '$1 - 1'], 0.5],
  [new RegExp(`(?<=^\\s*|[([]|return )(${OPERAND}), (${OPERAND})(?=[)\\]]| =|;?\\s*$)`, 'g'), ['$2, $1'], 0.6],
];

/** `around` is the function's code up to that line, whose variables may have been meant. */
export function nearMisses(line: string, around: string[]): NearMiss[] {
  const code = masked(line);
  const slips = [...SLIPS, ...wrongNames(code, around.map(masked))];
  const misses = slips.flatMap(([pattern, replacements, likelihood]) =>
    [...code.matchAll(pattern)].flatMap((match) =>
      replacements.map((replacement, rank) => {
        const written = replacement.replace(/\$(\d)/g, (_, group) => match[group] ?? '');
        const text = line.slice(0, match.index) + written + line.slice(match.index + match[0].length);
        return { text, likelihood: likelihood / (1 + rank / 2) };
      }),
    ),
  );
  return misses.filter(({ text }) => text !== line);
}

/** Each variable of the line, in place of those that were last mentioned above it. */
function wrongNames(code: string, above: string[]): Slip[] {
  const assigned = above.flatMap(
    (line) => /^\s*(?:var |let |const |for )?([\w, ]+?) *(?::?=(?!=)| in | of )/.exec(line)?.[1]?.split(/, */) ?? [],
  );
  const parameters =
    /\((.*)\)/
      .exec(above[0] ?? '')?.[1]
      ?.split(',')
      .flatMap((one) => /\w+/.exec(one)?.[0] ?? []) ?? [];
  const variables = new Set([...parameters, ...assigned].filter((name) => /^\w+$/.test(name) && name !== 'self'));
  const latest = [...new Set(above.flatMap((line) => line.match(/\w+/g) ?? []).reverse())].filter((name) =>
    variables.has(name),
  );
  const used = [...new Set(code.match(/(?<![\w.])(?:(?:self|this)\.)?\w+\b(?![(]| *:?=[^=])/g))];
  return used
    .filter((name) => variables.has(name) || name.includes('.'))
    .map((name) => {
      const others = latest.filter((other) => other !== name).slice(0, MAX_NAMES);
      return [new RegExp(`(?<![\\w.])${escapeRegExp(name)}\\b(?! *:?=[^=])`, 'g'), others, 0.55];
    });
}

function masked(line: string): string {
  return line.replace(STRING_OR_COMMENT, (text) => '"'.repeat(text.length));
}
