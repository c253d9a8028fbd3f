// The parts of a request that Ollama's protocol and OpenAI's share.
import type { ModelSettings } from '../settings/schema.ts';
import type { ToolSchema } from './types.ts';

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

export function asFunctions(tools: ToolSchema[]) {
  return tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined;
}
