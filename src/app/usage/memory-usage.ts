import type { Command } from 'commander';
import type { Options } from '../options.ts';

const AS_OF = ['--as-of <date>', 'what held then'] as const;
const KNOWN_AT = ['--known-at <date>', 'by what had been learnt then'] as const;

export function addMemory(memory: Command, options: () => Options): void {
  const run = async (work: (commands: import('../commands/memory.ts').MemoryCommands) => unknown) =>
    (await import('../commands/memory.ts')).withMemory(options(), work);
  memory
    .command('list', { isDefault: true })
    .description('the facts and preferences, newest first')
    .option(...AS_OF)
    .option(...KNOWN_AT)
    .action((own) => run((commands) => commands.list(own)));
  memory
    .command('add <text...>')
    .description('store a fact')
    .option('--preference', 'put it into every prompt')
    .option('--since <date>', 'when it began to hold')
    .option('--replaces <id>', 'the fact of which this is the new value')
    .action((words, own) => run((commands) => commands.add(words.join(' '), own)));
  memory
    .command('search <query...>')
    .description('find facts, best first')
    .option('--wait', 'give Hindsight a minute to answer')
    .option(...AS_OF)
    .option(...KNOWN_AT)
    .action((words, own) => run((commands) => commands.search(words.join(' '), own)));
  memory
    .command('edit <id> <text...>')
    .description('correct one')
    .action((id, words) => run((commands) => commands.edit(id, words.join(' '))));
  memory
    .command('remove <id>')
    .description('delete one, with its history')
    .action((id) => run((commands) => commands.remove(id)));
  memory
    .command('history <id>')
    .description("a fact's values over time")
    .action((id) => run((commands) => commands.history(id)));
  memory
    .command('past [query...]')
    .description('search past turns, or summarise each conversation')
    .action((words) => run((commands) => commands.past(words.join(' '))));
  memory
    .command('graph [name...]')
    .description('draw the things that facts name')
    .action((words) => run((commands) => commands.graph(words.join(' ') || undefined)));
  memory
    .command('review')
    .description('list the proposed facts')
    .option('--propose', 'first have the model read the latest conversations')
    .option('--accept <ids...>', 'make these facts')
    .option('--reject <ids...>', 'drop these')
    .action((own) => run((commands) => commands.review(own)));
  memory
    .command('sync')
    .description('send Hindsight what is waiting, however long that takes')
    .action(() => run((commands) => commands.sync()));
  memory
    .command('forget')
    .description("delete this project's conversations and all its memory")
    .option('--yes', 'do it')
    .action((own) => run((commands) => commands.forget(own)));
}
