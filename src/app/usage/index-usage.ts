import { type Command, Option } from 'commander';
import { countOption, type Options } from '../options.ts';

export function addIndex(program: Command, options: () => Options): void {
  const load = () => import('../commands/index.ts');
  program
    .command('index')
    .description("build or sync the project's index")
    .option('--rebuild', 'start clean')
    .option('--no-vectors', 'leave out embedding')
    .action(async (own) => (await load()).syncIndex(own, options()));
  program
    .command('search <query...>')
    .description('find code by keywords, and by meaning where there are vectors')
    .addOption(countOption('--limit <count>', 'the most results', 1000).default(10))
    .action(async (words: string[], { limit }) => (await load()).searchIndex(words.join(' '), limit, options()));
  program
    .command('impact <file...>')
    .description('the callers, dependents and tests that a change to files or symbols can reach')
    .addOption(countOption('--depth <hops>', 'how far to follow; default 4', 100))
    .action(async (targets: string[], { depth }) => (await load()).showImpact(targets, depth, options()));
  program
    .command('graph [target]')
    .description('draw the project, a folder, a file or a symbol')
    .addOption(
      new Option('--format <format>', 'jsonl lists edges')
        .choices(['ascii', 'mermaid', 'dot', 'jsonl'])
        .default('ascii'),
    )
    .addOption(countOption('--depth <hops>', 'how far from the target to go', 5).default(1))
    .addOption(countOption('--width <columns>', "default: the terminal's", 1000, 16))
    .option('--impact', 'draw what a change to the target can reach')
    .option('--ascii', 'use no character outside ASCII for boxes and lines')
    .action(async (target: string | undefined, own) =>
      (await import('../commands/graph.ts')).printGraph(target, own, options()),
    );
}
