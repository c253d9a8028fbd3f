// Commander takes a mistyped command for an argument of the default one, and complains of their number.
import type { Command } from 'commander';
import { UsageFailure } from '../../services/errors.ts';

/** To be called once every command has been added, as they would inherit its leniency. */
export function explainUnknownCommands(program: Command): void {
  program.allowExcessArguments().hook('preAction', (_, chosen) => {
    if (chosen !== program || program.args.length < 2) return;
    if (program.opts().print) throw new UsageFailure('Put the whole prompt in quotes.');
    throw new UsageFailure(`"${program.args[0]}" is no command, and oaw opens one path at a time. See: oaw --help`);
  });
  for (const group of program.commands) {
    group.hook('preSubcommand', (_, chosen) => {
      const [typed] = group.args;
      if (!typed || typed.startsWith('-') || typed === chosen.name() || typed === 'help') return;
      const names = group.commands.map((command) => command.name()).join(', ');
      throw new UsageFailure(`"${typed}" is no command of oaw ${group.name()}. It has: ${names}.`);
    });
  }
}
