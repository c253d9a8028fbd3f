import os from 'node:os';
import { byteSize, grouped } from '../text/wording.ts';
import type { ListedModel } from './types.ts';

export interface SuggestedModel {
  name: string;
  bytes: number;
}

/** Coding models that take tools, largest first. */
const SUGGESTED: SuggestedModel[] = [
  { name: 'qwen3-coder:30b', bytes: 19e9 },
  { name: 'gpt-oss:20b', bytes: 14e9 },
  { name: 'qwen3:8b', bytes: 5.2e9 },
  { name: 'qwen3:4b', bytes: 2.5e9 },
];

/** Leaves room for the context and for everything else that runs. */
function fitsInMemory(bytes = 0): boolean {
  return bytes < os.totalmem() * 0.6;
}

export function suggestedModels(): SuggestedModel[] {
  const fitting = SUGGESTED.filter((model) => fitsInMemory(model.bytes));
  return fitting.length ? fitting : SUGGESTED.slice(-1);
}

export function canChat(model: ListedModel): boolean {
  return model.capabilities?.includes('completion') ?? !/embed/i.test(model.name);
}

/** The model to use when none was chosen. Never a cloud model. */
export function bestModel(models: ListedModel[]): ListedModel | undefined {
  const merits = (model: ListedModel) => [
    Number(model.capabilities?.includes('tools') ?? false),
    Number(fitsInMemory(model.bytes)),
    Number(/code|devstral/i.test(model.name)),
    model.bytes ?? 0,
  ];
  const candidates = models.filter((model) => !model.cloud && canChat(model));
  return candidates.sort((a, b) => {
    const theirs = merits(a);
    const differences = merits(b).map((merit, index) => merit - (theirs[index] ?? 0));
    return differences.find(Boolean) ?? 0;
  })[0];
}

export function describeModel({ cloud, bytes, trainedWindow, capabilities = [] }: ListedModel): string {
  const place = cloud ? 'cloud' : bytes && byteSize(bytes);
  const window = trainedWindow && `${grouped(trainedWindow)} tokens`;
  return [place, window, ...capabilities.filter((name) => name !== 'completion')].filter(Boolean).join(', ');
}
