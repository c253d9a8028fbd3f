/** An expected failure. Its message is fit to show to the user or the model, without a stack trace. */
export class Failure extends Error {}

/** The command line or a setting's value is wrong. */
export class UsageFailure extends Failure {}

export function messageOf(error: unknown): string {
  if (isDamage(error)) return 'A database is damaged. To mend it, run: oaw doctor';
  if (error instanceof Error && /^(ENOSPC: no space|EDQUOT)/.test(error.message)) return 'The disk is full';
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** Whether SQLite has found its file damaged. */
export function isDamage(error: unknown): boolean {
  const code = codeOf(error) ?? '';
  const hasBadHeader = code === 'SQLITE_ERROR' && (error as Error).message === 'unsupported file format';
  return hasBadHeader || /^SQLITE_(NOTADB|CORRUPT)/.test(code);
}

export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}
