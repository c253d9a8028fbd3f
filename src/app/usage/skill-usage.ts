import { Argument, type Command } from 'commander';
import { SKILL_MODES } from '../../services/settings/schema.ts';
import type { Options } from '../options.ts';

export function addSkills(skills: Command, options: () => Options): void {
  const load = () => import('../commands/skills.ts');
  skills
    .command('list', { isDefault: true })
    .description('each with its mode and source')
    .action(async () => (await load()).listSkills(options()));
  skills
    .command('check')
    .description('list the faults in their files')
    .action(async () => {
      process.exitCode = (await load()).checkSkills(options());
    });
  skills
    .command('stats')
    .description('how each has been used, here and in all projects')
    .action(async () => (await load()).showFigures(options()));
  skills
    .command('set <name>')
    .addArgument(new Argument('<mode>').choices(SKILL_MODES))
    .description("set one's mode in this project")
    .action(async (name, mode) => (await load()).setMode(name, mode, options()));
  skills
    .command('trace [request...]')
    .description("the scores behind the latest turn's choice, or those that a request would get")
    .action(async (words) => (await load()).showTrace(words.join(' '), options()));
}
