import { CommanderError } from 'commander';
import { codeOf, Failure, messageOf, UsageFailure } from '../services/errors.ts';
import { createProgram } from './program.ts';
import { EXIT, printError } from './stdio.ts';

// A reader that has gone, as `head` does, wants no more.
process.stdout.on('error', () => process.exit(EXIT.failed));
process.stderr.on('error', () => {});

createProgram()
  .parseAsync()
  .catch((error) => {
    process.exitCode = report(error);
  });

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  const expected = error instanceof Failure || codeOf(error) !== undefined;
  printError(`oaw: ${!expected && error instanceof Error ? error.stack : messageOf(error)}`);
  return error instanceof UsageFailure ? EXIT.usage : EXIT.failed;
}
