import { UsageFailure } from '../../services/errors.ts';
import { quotedWords } from '../../services/text/quoting.ts';

/** Covers one tool; for commands, only those that start with `prefix`, if there is one. */
export interface Rule {
  tool: string;
  prefix?: string[];
  /** It was saved for all projects, and so perhaps before this one was seen. */
  isGlobal?: boolean;
}

export const COMMAND_TOOL = 'run_command';
const MCP_TOOL = /^[\w-]+__(\*|[\w./-]+)$/;

/** Reads `edit_file`, `run_command` or `run_command(npm test)`. */
export function parseRule(text: string, tools: string[]): Rule {
  const [, tool = '', inner] = /^([\w./-]+\*?)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  if (!tools.includes(tool) && !MCP_TOOL.test(tool)) {
    const forms = `Write ${COMMAND_TOOL}(WORDS), SERVER__TOOL or SERVER__* for MCP, or one of: ${tools.join(', ')}.`;
    throw new UsageFailure(`"${text}" is not a rule. ${forms}`);
  }
  if (inner === undefined) return { tool };
  if (tool !== COMMAND_TOOL) throw new UsageFailure(`"${text}" is not a rule: only ${COMMAND_TOOL} takes words.`);
  // A prefix needs no wildcard, but other agents' rules end in one.
  const words = quotedWords(inner.replace(/[: ]\*\s*$/, ''));
  if (words.length === 0 || inner.trim() === '*')
    throw new UsageFailure(`"${text}" names no command. For all, write ${tool}.`);
  return { tool, prefix: words };
}

/** For what a person has just typed. These forms would be kept, and then match nothing. */
export function parseTypedRule(text: string, tools: string[]): Rule {
  const rule = parseRule(text, tools);
  if (rule.prefix?.[0]?.endsWith(',') || /\w\*$/.test(rule.prefix?.at(-1) ?? ''))
    throw new UsageFailure(
      `"${text}" would not work. A rule names whole words that start one command, as in ${COMMAND_TOOL}(rm).`,
    );
  return rule;
}

/** `SERVER__*` covers every tool of an MCP server. */
export function covers({ tool }: Rule, name: string): boolean {
  return tool === name || (tool.endsWith('__*') && name.startsWith(tool.slice(0, -1)));
}

/** A rule that holds an MCP tool back may be spelt as other agents do: in any case, and after `mcp__`. */
export function restrains(rule: Rule, name: string): boolean {
  if (!name.includes('__')) return covers(rule, name);
  const tool = rule.tool.toLowerCase();
  const bare = /^mcp__(.+)/.exec(tool)?.[1];
  const forms = bare ? [tool, bare, `${bare}__*`] : [tool];
  return tool === 'mcp__*' || forms.some((form) => covers({ tool: form }, name.toLowerCase()));
}

export function formatRule({ tool, prefix }: Rule): string {
  const words = prefix?.map((word) => (/[\s"']|^$/.test(word) ? `"${word.replaceAll('"', `"'"'"`)}"` : word));
  return words ? `${tool}(${words.join(' ')})` : tool;
}

export function startsWith(words: string[], prefix: string[]): boolean {
  return prefix.every((word, index) => words[index] === word);
}
