import fs from 'node:fs';
import path from 'node:path';
import { assetPath } from '../../services/assets.ts';
import { Failure, messageOf, UsageFailure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { readTextFile } from '../../services/files/text-file.ts';
import type { Shell } from '../../services/processes/shell.ts';

const SYSTEMS: Record<string, string> = { win32: 'Windows', darwin: 'macOS', linux: 'Linux' };

/** The system prompts by name: the built-in ones, and the user's, which replace those of the same name. */
export function systemPrompts(configFolder: string): Map<string, string> {
  const folders = [assetPath('prompts'), path.join(configFolder, 'prompts')].filter((folder) => fs.existsSync(folder));
  const files = folders.flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)));
  const markdown = files.filter((file) => /\.md$/i.test(file));
  return new Map(markdown.map((file) => [path.parse(file).name.toLowerCase(), file]));
}

/** It holds no date or path, so that the server's cache serves every conversation and project. */
export function loadSystemPrompt(configFolder: string, name: string, shell: Shell): string {
  const prompts = systemPrompts(configFolder);
  const file = prompts.get(name.toLowerCase());
  if (!file) {
    const folder = path.join(configFolder, 'prompts');
    const names = [...prompts.keys()].join(', ');
    throw new UsageFailure(
      `There is no system prompt "${name}". Set systemPrompt to one of ${names}, or add one to ${folder}.`,
    );
  }
  return readMarkdown(file, file)
    .replaceAll('{{system}}', SYSTEMS[process.platform] ?? process.platform)
    .replaceAll('{{shell}}', shell.name);
}

/** The project's AGENTS.md, in any letter case; empty when there is none. */
export function loadProjectInstructions(folder: ProjectFolder, warn: (message: string) => void): string {
  const names = fs.readdirSync(folder.root).filter((name) => name.toLowerCase() === 'agents.md');
  const [name] = names.sort();
  if (!name) return '';
  try {
    const file = folder.resolve(name);
    if (folder.isSecret(file)) throw new Failure('It links to a secret file.');
    return readMarkdown(file.real, name);
  } catch (error) {
    warn(`${name} was not loaded. ${messageOf(error)}`);
    return '';
  }
}

function readMarkdown(file: string, name: string): string {
  return readTextFile(file, name).text.replace(/\r\n?/g, '\n').trim();
}
