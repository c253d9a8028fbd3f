import { expect, test } from 'vitest';
import { parametersIn } from '../../src/services/models/names.ts';

test.each([
  ['2.5B', 2.5e9],
  ['494.03M', 494.03e6],
  ['qwen3:1.7b', 1.7e9],
  ['Qwen3-Coder-30B-A3B-Instruct', 30e9],
  ['qwen2.5-7b-instruct-1m', 7e9],
  ['mixtral:8x7b', undefined],
  ['glm-4-9b-4bit', 9e9],
  ['granite', undefined],
])('%s states %s parameters', (label, parameters) => {
  expect(parametersIn(label)).toBe(parameters);
});
