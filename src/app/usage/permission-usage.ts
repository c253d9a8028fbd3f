import type { Command } from 'commander';
import type { Options } from '../options.ts';

export function addPermissions(program: Command, options: () => Options): void {
  const load = () => import('../commands/permissions.ts');
  const permissions = program
    .command('permissions')
    .description('list and change the saved rules')
    .option('--project', 'change those of this project only');
  permissions
    .command('list', { isDefault: true })
    .description("this project's, then the global ones")
    .action(async () => (await load()).listRules(options()));
  for (const [name, description] of [
    ['allow', 'run such calls unasked'],
    ['ask', 'always ask about them'],
    ['deny', 'never run them'],
    ['remove', 'forget the rule'],
  ] as const) {
    permissions
      .command(`${name} <rule>`)
      .description(description)
      .action(async (rule) =>
        (await load()).setRule(rule, name === 'remove' ? undefined : name, permissions.opts(), options()),
      );
  }
  program
    .command('trust')
    .description('show what in this repository would run code')
    .option('--yes', 'trust it, as it is now')
    .option('--forget', 'trust nothing any more')
    .action(async (own) => (await load()).showTrust(own, options()));
}
