// What to tell the user about a model's circumstances.
import { grouped } from '../text/wording.ts';
import { ModelFailure } from './failures.ts';
import { suggestedModels } from './ranking.ts';
import { startableOllama } from './start-ollama.ts';
import type { Model, ModelServer } from './types.ts';

const SMALLEST_OFFERED_WINDOW = 4096;

/** Things to know before using a model. `expected` is the model that the settings named. */
export function modelWarnings(model: Model, expected?: string): string[] {
  const asked = model.settings.contextWindow ?? 0;
  return [
    expected && expected !== model.name && `${expected} is no longer installed; using ${model.name}.`,
    model.cloud && `${model.name} is a cloud model: your prompts and code leave this computer.`,
    asked > model.window && `The window is ${grouped(model.window)} tokens, the most that ${model.name} has here.`,
  ].filter((warning) => typeof warning === 'string' && warning !== '') as string[];
}

/** When a loaded model does not fit on the GPU, says so and names a smaller window to try. */
export async function spillAdvice(model: Model): Promise<{ text: string; window: number } | undefined> {
  const window = Math.max(SMALLEST_OFFERED_WINDOW, Math.floor(model.window / 2));
  if (model.cloud || window >= model.window) return undefined;
  const spill = await model.server.spill?.(model.name).catch(() => 0);
  if (!spill) return undefined;
  const share = `${Math.max(1, Math.round(spill * 100))}%`;
  return { text: `${share} of ${model.name} has spilled off the GPU, which is slow. A smaller window may fit`, window };
}

/** The ways out of having no model, as commands. */
export function setupSteps(error: unknown, server: ModelServer): string[] {
  if (!(error instanceof ModelFailure) || server.provider !== 'ollama') return [];
  const start = startableOllama(server.url)
    ? 'Start Ollama:     ollama serve'
    : 'Install Ollama:   https://ollama.com/download';
  return [
    ...(error.kind === 'unreachable' ? [start, `Pull a model:     ollama pull ${suggestedModels()[0]?.name}`] : []),
    'Use an endpoint:  oaw --provider openai --base-url URL --model NAME',
  ];
}
