// Splits a command line into the programs it runs. Only syntax on an allow-list counts as understood.
import { type SyntaxNode, withTree } from '../syntax/parser.ts';
import type { ShellSyntax } from './shell.ts';

export interface ParsedCommand {
  /** The words of each simple command, unquoted, nested ones included. */
  parts: string[][];
  /** Why the parts do not tell all that the line does. */
  hazard?: string;
}

const UNPARSED = 'it could not be parsed';
const SUBSTITUTION = 'it uses substitution';
const REDIRECTION = 'it redirects to or from a file';

/** Shells and grammars disagree on which of these separate words, quote them or join lines. */
const AMBIGUOUS = /[\x00-\x08\x0b-\x1f\x7f-\xa0\u2000-\u200b\u2013-\u201f\u2028\u2029\u3000\ufeff]|\S\\\n/;

const SH_PLAIN = new Set(
  'program list pipeline command command_name redirected_statement subshell negated_command comment word number string string_content raw_string concatenation'.split(
    ' ',
  ),
);
/** A program with plain words. Most commands are that, and loading the grammar takes 50 ms. */
const SH_SIMPLE = /^[\w./][\w./-]*( +[\w./,:@+-][\w./,:@+=-]*)*$/;
const SH_KEYWORD =
  /^(if|then|el(if|se)|fi|for|select|while|until|do|done|case|esac|in|function|time|coproc|declare|typeset|export|readonly|local|unset|unsetenv)\b/;
const SH_HARMLESS_REDIRECT = /^(\d?>&[12]|[\d&]?>>?\s*\/dev\/null|<\s*\/dev\/null)$/;
const SH_NOT_ARGUMENTS = /redirect|variable_assignment/;

const POWERSHELL_PLAIN = new Set(
  'program statement_list pipeline pipeline_chain pipeline_chain_tail empty_statement comment command command_name command_elements command_argument_sep command_parameter generic_token array_literal_expression unary_expression string_literal expandable_string_literal verbatim_string_characters integer_literal decimal_integer_literal real_literal'.split(
    ' ',
  ),
);
const POWERSHELL_HARMLESS_REDIRECT = /^([\d*]>&1|[\d*]?>\s*\$null)$/i;

export async function parseCommand(command: string, syntax: ShellSyntax): Promise<ParsedCommand> {
  const parsed = (await PARSERS[syntax](command)) ?? { parts: [], hazard: UNPARSED };
  if (AMBIGUOUS.test(command) || parsed.parts.length === 0) parsed.hazard ??= UNPARSED;
  return parsed;
}

const PARSERS = { sh: parseSh, powershell: parsePowerShell, cmd: parseCmd };

async function parseSh(command: string): Promise<ParsedCommand | undefined> {
  if (SH_SIMPLE.test(command) && !SH_KEYWORD.test(command)) return { parts: [command.split(/ +/)] };
  return withTree('bash', command, (root) => ({
    parts: root.descendantsOfType('command').map((node) => {
      const words = node.namedChildren.filter((child) => !SH_NOT_ARGUMENTS.test(child.type));
      return words.map((word) => unquoteSh(word.text));
    }),
    hazard: root.hasError ? UNPARSED : shHazard(root),
  }));
}

function shHazard(node: SyntaxNode): string | undefined {
  if (node.type.endsWith('_redirect')) return SH_HARMLESS_REDIRECT.test(node.text) ? undefined : REDIRECTION;
  if (/substitution|expansion/.test(node.type)) return SUBSTITUTION;
  if (node.type === 'variable_assignment') return 'it sets a variable';
  if (!SH_PLAIN.has(node.type)) return 'it uses shell control syntax';
  // Braces expand to other words, and a `$` or backtick that the grammar missed would still be live.
  if (node.type === 'word' && /[{}$`]/.test(node.text.replace(/\\./g, ''))) return SUBSTITUTION;
  return node.namedChildren.map(shHazard).find(Boolean);
}

function unquoteSh(word: string): string {
  return word.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs, (_, single, double, escaped) => {
    return single ?? escaped ?? double.replace(/\\(["\\$`])/g, '$1');
  });
}

function parsePowerShell(command: string) {
  // The grammar rejects `--flag=value` and `--`. The stand-in has the same length, so positions hold for the original.
  const parsable = command.replace(/(?<=\s--?[\w-]+)=|(?<=\s-)-(?=\s)/g, '_');
  const textOf = (node: SyntaxNode) => command.slice(node.startIndex, node.endIndex);
  return withTree('powershell', parsable, (root) => ({
    parts: root.descendantsOfType('command').map((node) => {
      const children = node.namedChildren.flatMap((child) =>
        child.type === 'command_elements' ? child.namedChildren : [child],
      );
      const kept = children.filter((child) => !/redirection|operator/.test(child.type));
      // Neighbouring tokens with no separator between them are one word.
      const joined = kept.map((child) => (child.type === 'command_argument_sep' ? '\0' : textOf(child))).join('');
      return joined.split('\0').filter(Boolean).map(withoutQuotes);
    }),
    hazard: root.hasError ? UNPARSED : powerShellHazard(root),
  }));
}

function powerShellHazard(node: SyntaxNode): string | undefined {
  if (node.type === 'redirection') return POWERSHELL_HARMLESS_REDIRECT.test(node.text.trim()) ? undefined : REDIRECTION;
  if (!POWERSHELL_PLAIN.has(node.type)) return SUBSTITUTION;
  const bare = node.namedChildCount === 0 && !/string|comment/.test(node.type);
  if (bare && /[$`(){}<>]|^@|^--%/.test(node.text)) return SUBSTITUTION;
  return node.namedChildren.map(powerShellHazard).find(Boolean);
}

async function parseCmd(command: string): Promise<ParsedCommand> {
  const segments = command.split(/[&|()\n]+/).filter((segment) => segment.trim());
  return {
    parts: segments.map((segment) => (segment.match(/(?:"[^"]*"|\S)+/g) ?? []).map(withoutQuotes)),
    hazard: /[&|<>^%!()\n]/.test(command) ? 'it is a compound cmd command' : undefined,
  };
}

function withoutQuotes(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
}
