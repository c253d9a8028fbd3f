import type { ContextWindow } from './context-window.ts';
import type { Entry } from './history.ts';

/**
 * Has a local server load the model and read the prompt so far, so that the next request starts from its cache.
 * `ahead` is what that request will have after the history. Faults are left for that request to report.
 */
export async function warmUp(window: ContextWindow, signal: AbortSignal, ahead: Entry[] = []): Promise<void> {
  const { model, history } = window;
  if (!model.server.local || model.cloud || window.size() > window.limit) return;
  // Many templates need a last user message, and some put the tools in it.
  const entries = [...history.entries, ...ahead, { role: 'user', content: '.' } as const];
  try {
    for await (const part of model.server.chat(model, { ...window.request(entries), maxTokens: 1 }, signal)) {
      if (part.type === 'end' && part.tokens.input) window.correct(entries, part.tokens.input);
    }
  } catch {
    return;
  }
}
