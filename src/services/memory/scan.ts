// Adds what the project's files say to the graph. Of the code it keeps only names and places, which lead to the index.
import path from 'node:path';
import { messageOf } from '../errors.ts';
import { baseName, parentOf } from '../files/paths.ts';
import { readTextFile } from '../files/text-file.ts';
import { isPeripheral } from '../index/file-kinds.ts';
import type { ProjectIndex } from '../index/project-index.ts';
import { linesOf } from '../text/wording.ts';
import { dependenciesIn, MANIFESTS } from './dependencies.ts';
import type { Entity } from './language/statement.ts';
import { keyOf, termsIn, wordsIn } from './language/terms.ts';
import type { Shelf } from './shelf.ts';

type Relation = [subject: string, verb: string, object: string];

const MAX_MANIFESTS = 30;
const MAX_RELATIONS = 1000;
const LINKED_FACTS = 300;

/** Gives a line for each manifest that could not be read. */
export async function scanProject(shelf: Shelf, index: ProjectIndex): Promise<string[]> {
  const problems: string[] = [];
  const project = path.basename(index.place.root);
  const { folders } = await index.ask('overview');
  const modules = folders.map((folder): Relation => [project, 'has the module', folder.path.replace(/\/$/, '')]);
  const relations = [
    ...(await definitions(shelf, index)),
    ...modules,
    ...(await dependencies(project, index, problems)),
  ];
  const wanted = new Map(relations.slice(0, MAX_RELATIONS).map((relation) => [relation.join(' '), relation]));

  shelf.sql.write(() => {
    for (const row of shelf.current('scanned')) if (!wanted.delete(row.text)) shelf.delete(row);
    for (const [text, [subject, , object]] of wanted) {
      const entities = [subject, object].map(entityOf);
      shelf.insert({ kind: 'scanned', text, source: 'scan', terms: termsIn(wordsIn(text)), entities });
    }
  });
  return problems;
}

function entityOf(name: string): Entity {
  return { key: keyOf(wordsIn(name)), name };
}

async function dependencies(project: string, index: ProjectIndex, problems: string[]): Promise<Relation[]> {
  const files = (await index.ask('filesNamed', MANIFESTS)).filter((file) => !isPeripheral(file));
  return files.slice(0, MAX_MANIFESTS).flatMap((file) => {
    try {
      const { text } = readTextFile(path.join(index.place.root, file), file);
      return dependenciesIn(baseName(file), text).map(
        (name): Relation => [parentOf(file) || project, 'depends on', name],
      );
    } catch (error) {
      problems.push(`${file} was left out. ${linesOf(messageOf(error))[0]}`);
      return [];
    }
  });
}

/** For each thing that a fact names, and that one definition has the name of. */
async function definitions(shelf: Shelf, index: ProjectIndex): Promise<Relation[]> {
  const names = new Set(
    shelf.current('fact', LINKED_FACTS).flatMap(({ entities }) => entities.map(({ name }) => name)),
  );
  const relations: Relation[] = [];
  for (const name of names) {
    const parts = name.split(/[\s_-]+|(?<=[a-z\d])(?=[A-Z])/);
    const spellings = parts.length > 1 ? [parts.join(''), parts.join('_')] : /^[A-Z]/.test(name) ? parts : [];
    const found = (await Promise.all(spellings.map((one) => index.ask('symbolsNamed', one)))).flat();
    const [symbol, other] = found.filter(
      ({ file, kind }) => !isPeripheral(file) && (parts.length > 1 || kind === 'class'),
    );
    if (symbol && !other) relations.push([symbol.name, 'is defined in', symbol.file]);
  }
  return relations;
}
