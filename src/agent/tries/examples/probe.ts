// Small programs that run a request's examples and print what each gives. They exist only in the trial copy.
import fs from 'node:fs';
import path from 'node:path';
import { assetPath } from '../../../services/assets.ts';
import { testCommands } from '../../../services/checks/commands.ts';
import { PackageFolder } from '../../../services/checks/package-folder.ts';
import { interpreter } from '../../../services/checks/python.ts';
import { isPytest } from '../../../services/checks/test-runners.ts';
import { joined, parentOf } from '../../../services/files/paths.ts';
import type { ProjectFolder } from '../../../services/files/project-folder.ts';
import { isJson } from '../../../services/records.ts';
import type { Wanted } from '../../check/checker.ts';
import { readText } from '../../written/surroundings.ts';

export interface Probe {
  file: string;
  source: string;
  command: Wanted;
}

/** What one call gave. */
export interface Value {
  /** The ways in which it can be written; for an error, its type and its message. */
  forms: string[];
  isError: boolean;
}

const PRINTED = /^oaw-example (\d+) (.*)$/gm;
const GO_PACKAGES = ['time', 'strings', 'errors', 'math', 'math/big', 'bytes', 'strconv'];

/** Undefined for a language in which oaw cannot run them. `file` holds what the calls name. */
export function probeFor(calls: string[], file: string, folder: ProjectFolder): Probe | undefined {
  const probe = sourceFor(calls, file, folder);
  return probe && { ...probe, command: { ...probe.command, runs: calls } };
}

function sourceFor(calls: string[], file: string, folder: ProjectFolder): Probe | undefined {
  if (/\.py$/.test(file)) return python(calls, file, folder);
  if (/\.[cm]?js$/.test(file)) return script(calls, file);
  return /\.go$/.test(file) ? go(calls, file, folder) : undefined;
}

/** A call that printed nothing did not compile, or never ended. */
export function resultsIn(output: string, count: number): (Value | undefined)[] {
  const printed = new Map([...output.matchAll(PRINTED)].map(([, at, json = '']) => [Number(at), json]));
  return Array.from({ length: count }, (_, at) => {
    try {
      return JSON.parse(printed.get(at) ?? '') as Value;
    } catch {
      return undefined;
    }
  });
}

/** By file, where the probe could tell. */
export function linesRunIn(output: string): Record<string, number[]> | undefined {
  const json = /^oaw-lines (\{.+\})$/m.exec(output)?.[1];
  return json && isJson(json) ? JSON.parse(json) : undefined;
}

function filled(template: string, values: Record<string, string>): string {
  const text = fs.readFileSync(assetPath(`probes/${template}.txt`), 'utf8');
  return text.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '');
}

/** The user's rules may allow only pytest, so the probe is a test too. */
function python(calls: string[], module: string, { root }: ProjectFolder): Probe {
  const file = 'oaw_examples.py';
  const source = filled('python', { calls: JSON.stringify(calls), module: JSON.stringify(module) });
  const suite = testCommands(root, [module]).find(({ folder }) => folder === '.')?.spellings ?? [];
  const pytests = suite.filter(isPytest);
  const spellings = [
    ...interpreter(new PackageFolder(root)).map((words) => [...words, file]),
    ...pytests.map((words) => [...words.slice(0, words.indexOf('-q')), '-q', '-s', file]),
  ];
  return { file, source, command: { kind: 'examples', folder: '.', spellings } };
}

function script(calls: string[], module: string): Probe {
  const file = 'oaw-examples.cjs';
  const source = filled('javascript', { calls: JSON.stringify(calls), module: JSON.stringify(module) });
  return { file, source, command: { kind: 'examples', folder: '.', spellings: [['node', file]] } };
}

function go(calls: string[], module: string, folder: ProjectFolder): Probe | undefined {
  const name = /^package (\w+)/m.exec(readText(module, folder) ?? '')?.[1];
  const home = new PackageFolder(folder.root, path.posix.dirname(module)).upwards.find((here) => here.has(/^go\.mod$/));
  if (!name || !home) return undefined;
  const own = calls.map((call) => call.replaceAll(new RegExp(`\\b${name}\\.`, 'g'), ''));
  const used = GO_PACKAGES.filter((one) =>
    own.some((call) => new RegExp(`\\b${path.posix.basename(one)}\\.`).test(call)),
  );
  const source = filled('go', {
    name,
    imports: used.map((one) => `\t"${one}"`).join('\n'),
    calls: own.map((call, at) => `\toawRun(${at}, func() []interface{} { return oawAll(${call}) })`).join('\n'),
  });
  const words = ['go', 'test', `./${parentOf(home.pathTo(module))}`, '-vet=off', '-v', '-run', '^TestOawExamples$'];
  const file = joined(parentOf(module), 'oaw_examples_test.go');
  return { file, source, command: { kind: 'examples', folder: home.folder, spellings: [words] } };
}
