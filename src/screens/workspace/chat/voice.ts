import { Failure } from '../../../services/errors.ts';
import { apiUrl } from '../../../services/http/address.ts';
import { proseOf } from '../../widgets/markdown/markdown.ts';
import { hintFor } from '../keymap.ts';
import type { OpenedProject } from '../opened-project.ts';
import type { Host } from '../pane.ts';
import type { Chats } from './chats.ts';

/** Dictation and reading aloud. The key that starts one also ends it. */
export class Voice {
  private work?: { what: 'recording' | 'transcribing' | 'speaking'; controller: AbortController };
  /** A recording that could not be transcribed, for the next try. */
  private unsent?: Buffer;

  constructor(
    private readonly project: OpenedProject,
    private readonly chats: Chats,
    private readonly host: Host,
  ) {}

  /** For the status line. */
  get state(): string | undefined {
    const what = this.work?.what;
    return what && `${what}, ${hintFor(what === 'speaking' ? 'speak' : 'dictate')} ends it`;
  }

  async dictate(): Promise<void> {
    if (this.work) return this.work.controller.abort();
    const { settings, chooser } = this.project;
    const address = settings.get('voice.baseUrl');
    if (!address)
      throw new Failure(
        `Dictation needs an OpenAI-compatible audio endpoint. Set voice.baseUrl: ${hintFor('showSettings')}`,
      );
    const url = apiUrl(address);
    const { composer } = this.chats.pane;
    const wav =
      this.unsent ??
      (await this.doing('recording', async (signal) => {
        return (await import('../../../services/voice/recording.ts')).record(settings.get('voice.device'), signal);
      }));
    const isRetry = this.unsent !== undefined;
    this.unsent = undefined;
    const text = await this.doing('transcribing', async (signal) => {
      const { transcribe } = await import('../../../services/voice/transcription.ts');
      const [model, language] = [settings.get('voice.model'), settings.get('voice.language')];
      return transcribe({ url, model, language, credential: chooser.credentials.for(url) }, wav, signal).catch(
        (error) => {
          if (signal.aborted) return undefined;
          if (isRetry) throw error;
          this.unsent = wav;
          throw new Failure(`${error.message}. ${hintFor('dictate')} sends it once more.`);
        },
      );
    });
    if (text === '') throw new Failure('No words were heard.');
    if (text) composer.insertWords(text);
  }

  /** The selected reply, or the latest. */
  async speak(): Promise<void> {
    if (this.work) return this.work.controller.abort();
    const { session, pane } = this.chats;
    const reply = session.items
      .slice(0, (pane.transcript.selected ?? Infinity) + 1)
      .findLast(({ kind }) => kind === 'answer');
    const prose = reply?.kind === 'answer' ? proseOf(reply.text) : '';
    if (!prose) throw new Failure(reply ? 'That reply is all code.' : 'There is no reply yet.');
    await this.doing('speaking', async (signal) => {
      const { speak } = await import('../../../services/voice/speech.ts');
      if (!signal.aborted) await speak(prose, signal);
    });
  }

  private async doing<Result>(what: NonNullable<Voice['work']>['what'], run: (signal: AbortSignal) => Promise<Result>) {
    const controller = new AbortController();
    this.work = { what, controller };
    this.host.display.invalidate();
    try {
      return await run(controller.signal);
    } finally {
      this.work = undefined;
    }
  }
}
