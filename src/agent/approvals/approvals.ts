import { createHash, randomUUID } from 'node:crypto';
import { trustLines } from '../../services/trust/trust.ts';
import type { Answer, Emit } from '../events.ts';
import type { Preview } from '../tools/tool.ts';
import type { Question } from './gate.ts';

interface Reply {
  answer: Answer;
  reason?: string;
}

/** Puts questions to the user and matches answers to them by token. */
export class Approvals {
  private readonly waiting = new Map<string, (reply: Reply) => void>();

  constructor(private readonly emit: Emit) {}

  ask(call: { id: string; name: string; args: object }, preview: Preview, question: Question, signal: AbortSignal) {
    // The random part keeps an old answer from fitting a repeat of the same call.
    const subject = JSON.stringify([call.name, call.args, randomUUID()]);
    const token = createHash('sha256').update(subject).digest('hex').slice(0, 32);
    return new Promise<Reply>((resolve, reject) => {
      signal.throwIfAborted();
      const abandon = () => {
        this.waiting.delete(token);
        reject(signal.reason);
      };
      signal.addEventListener('abort', abandon, { once: true });
      this.waiting.set(token, (reply) => {
        signal.removeEventListener('abort', abandon);
        resolve(reply);
      });
      this.emit({ type: 'phase', phase: 'asking' });
      this.emit({
        type: 'approval',
        id: call.id,
        token,
        title: preview.title,
        file: preview.file,
        files: preview.files,
        preview: preview.diff?.lines.join('\n') ?? preview.text ?? '',
        format: preview.diff ? 'diff' : 'text',
        change: preview.change,
        changes: preview.changes,
        details: [...(question.push ?? preview.details ?? []), ...trustNote(question)],
        reach: preview.reach,
        note: preview.note,
        reason: question.reason,
        always: question.always && (question.always.prefix?.join(' ') ?? question.always.tool),
      });
    });
  }

  /** False when the token is unknown or already used. */
  answer(token: string, answer: Answer, reason?: string): boolean {
    const resolve = this.waiting.get(token);
    this.waiting.delete(token);
    resolve?.({ answer, reason });
    return resolve !== undefined;
  }
}

function trustNote({ trusts = [] }: Question): string[] {
  return trusts.length ? ['', 'A yes also trusts this, until it changes.', ...trustLines(trusts)] : [];
}
