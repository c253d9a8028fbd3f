import { chatWithRetries } from '../../services/models/retry.ts';
import { oneLine } from '../../services/text/wording.ts';
import type { ContextWindow } from '../context/context-window.ts';
import type { Skill } from './skill.ts';

const MAX_TOKENS = 16;

/** Asks the model which skill fits. The question extends the usual prompt, so the server's cache is kept. */
export async function askJudge(window: ContextWindow, request: string, skills: Skill[], signal: AbortSignal) {
  const content = [
    `Request: ${oneLine(request, 600)}`,
    'Which guide is for this kind of request?',
    ...skills.map(({ name, description }) => `- ${name}: ${oneLine(description, 200)}`),
    '- none: the request is about something else',
    'Answer with its name alone.',
  ].join('\n');
  const question = { ...window.request([...window.history.entries, { role: 'user', content }]), maxTokens: MAX_TOKENS };
  const model = { ...window.model, settings: { ...window.model.settings } };
  if (model.canThink) model.settings.think = 'off';
  let answer = '';
  try {
    for await (const part of chatWithRetries(model, question, signal, () => {})) {
      if (part.type === 'text') answer += part.text.toLowerCase();
    }
  } catch {
    // The turn's own request will say what is wrong.
    signal.throwIfAborted();
  }
  const words = answer.split(/[\s"'`*:,]+|\.(?!\S)/);
  return words.find((word) => word === 'none' || skills.some(({ name }) => name === word));
}
