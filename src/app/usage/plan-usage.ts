import type { Command } from 'commander';
import type { Options } from '../options.ts';

export function addPlan(plan: Command, options: () => Options): void {
  const load = () => import('../commands/plan.ts');
  plan
    .command('list', { isDefault: true })
    .description('newest first')
    .action(async () => (await load()).listPlans(options()));
  plan
    .command('new <request...>')
    .description('have the agent explore, and draft a plan')
    .action(async (words: string[]) => {
      process.exitCode = await (await load()).newPlan(words.join(' '), options());
    });
  plan
    .command('show [id]')
    .description('print one; the default, as for the rest, is the latest')
    .action(async (id) => (await load()).showPlan(id, options()));
  plan
    .command('edit [id]')
    .description('change its steps, from JSON or a numbered list on standard input')
    .option('--steps <text>', 'the steps, in place of standard input')
    .option('--order <numbers>', 'keep these steps in this order, such as 2,1,4')
    .action(async (id, own) => (await load()).editPlan(id, own, options()));
  for (const [type, description] of [
    ['approve', 'allow its files and commands; execute then runs it'],
    ['reject', 'refuse it'],
    ['cancel', 'give it up, even in mid-execution'],
  ] as const) {
    plan
      .command(`${type} [id]`)
      .description(description)
      .action(async (id) => (await load()).decidePlan(id, type, options()));
  }
  plan
    .command('execute [id]')
    .description('carry out an approved plan, or go on with one that stopped')
    .action(async (id) => {
      process.exitCode = await (await load()).executePlan(id, options());
    });
}
