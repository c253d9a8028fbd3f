import { Failure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { readTextIfPresent } from '../../services/files/text-file.ts';
import { linesOf } from '../../services/text/wording.ts';
import type { Workplace } from '../tools/tool.ts';
import type { Place, Surroundings } from './change.ts';

export function surroundingsOf(places: Place[], named: string[], { folder, index }: Workplace): Surroundings {
  return {
    places,
    named,
    read: (name) => readOpenly(name, folder),
    async filesDefining(name) {
      const symbols = index.isWanted ? await index.ask('symbolsNamed', name) : [];
      return [...new Set(symbols.filter((symbol) => symbol.name === name).map(({ file }) => file))];
    },
  };
}

/** Undefined for a file that is absent, secret or no text. */
export function readText(name: string, folder: ProjectFolder): string | undefined {
  try {
    return readOpenly(name, folder);
  } catch {
    return undefined;
  }
}

export function wholeFiles(files: (string | undefined)[], folder: ProjectFolder): Place[] {
  return [...new Set(files)].flatMap((file) => {
    const text = file && readText(file, folder);
    return file && text !== undefined ? [{ file, line: 1, end: Math.max(1, linesOf(text).length) }] : [];
  });
}

function readOpenly(name: string, folder: ProjectFolder): string | undefined {
  const file = folder.resolve(name);
  if (folder.isSecret(file)) throw new Failure(`${file.name} may hold secrets.`);
  return readTextIfPresent(file.real, file.name)?.text;
}
