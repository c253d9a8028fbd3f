import type { ModelSettings } from '../settings/schema.ts';

/** The sampling options under the names that Ollama and llama.cpp share. Unset ones drop out of the JSON. */
export function samplingOptions(settings: ModelSettings) {
  return {
    temperature: settings.temperature,
    top_p: settings.topP,
    top_k: settings.topK,
    min_p: settings.minP,
    repeat_penalty: settings.repeatPenalty,
    presence_penalty: settings.presencePenalty,
    seed: settings.seed,
  };
}
