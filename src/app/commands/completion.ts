// Completion. Each shell's script asks `oaw complete`, so one piece of code serves them all.
import type { Command } from 'commander';
import { SETTINGS } from '../../services/settings/schema.ts';
import { print } from '../stdio.ts';
import type { SHELLS } from '../usage/protocol-usage.ts';

/** The word at the caret comes last, after an = sign, as PowerShell drops an empty argument. */
const SCRIPTS = {
  bash: `_oaw() {
  local IFS=$'\\n'
  COMPREPLY=($(oaw complete -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "=\${COMP_WORDS[COMP_CWORD]}" 2>/dev/null))
}
complete -o default -F _oaw oaw`,
  zsh: `#compdef oaw
_oaw() {
  local -a found
  found=(\${(f)"$(oaw complete -- "\${(@)words[2,CURRENT-1]}" "=\${words[CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
compdef _oaw oaw`,
  fish: `function __oaw_complete
  set -l before (commandline -opc)
  set -e before[1]
  set -l current (commandline -ct)
  set -l found (oaw complete -- $before "=$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path $current; end
end
complete -c oaw -f -a '(__oaw_complete)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName oaw -ScriptBlock {
  param($current, $command, $caret)
  $before = @($command.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $caret } | ForEach-Object { $_.Extent.Text })
  & oaw complete '--' @before "=$current" | ForEach-Object { [Management.Automation.CompletionResult]::new($_) }
}`,
};

export function printScript(shell: (typeof SHELLS)[number]): void {
  print(SCRIPTS[shell]);
}

/** Nothing, where the shell should offer files. */
export function printCandidates(program: Command, words: string[]): void {
  const current = words.at(-1)?.slice(1) ?? '';
  // bash makes a word of each : and =, as in qwen3:8b.
  const before = words
    .slice(0, -1)
    .join('\0')
    .replace(/\0([:=])\0/g, '$1')
    .split('\0')
    .filter(Boolean);
  const found = candidates(program, before, current).filter((word) => word.startsWith(current));
  if (found.length) print(found.join('\n'));
}

function candidates(program: Command, before: string[], current: string): string[] {
  let command = program;
  let options = [...program.options];
  let operands = 0;
  const optionNamed = (word?: string) => options.find(({ long, short }) => word && [long, short].includes(word));
  const takesValue = (word?: string) => optionNamed(word)?.required || optionNamed(word)?.optional;
  for (const [index, word] of before.entries()) {
    if (word.startsWith('-') || takesValue(before[index - 1])) continue;
    const next = operands === 0 ? command.commands.find((one) => one.name() === word) : undefined;
    if (!next) operands++;
    options = [...options, ...(next?.options ?? [])];
    command = next ?? command;
  }
  if (current.startsWith('-')) return [...options.flatMap(({ long }) => long ?? []), '--help'];
  if (takesValue(before.at(-1))) return optionNamed(before.at(-1))?.argChoices ?? [];
  const argument = command.registeredArguments[operands];
  if (argument?.name() === 'key') return Object.keys(SETTINGS);
  const subcommands = operands === 0 ? command.createHelp().visibleCommands(command) : [];
  return argument?.argChoices ?? subcommands.map((one) => one.name());
}
