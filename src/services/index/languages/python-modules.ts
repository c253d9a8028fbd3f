import { baseName, foldersAbove, joined, parentOf } from '../../files/paths.ts';
import type { Module, ProjectView } from '../facts/description.ts';

const FORMS = ['/__init__.py', '.py', '/__init__.pyi', '.pyi'];

export function findPythonModule(specifier: string, from: string, project: ProjectView): Module | undefined {
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const names = specifier.slice(dots).split('.');
  const under = (folder: string, parts = names) => {
    const base = [folder, ...parts].filter(Boolean).join('/');
    return FORMS.map((form) => (base ? base + form : form.slice(1))).find((file) => project.has(file));
  };
  const isPackage = (folder: string) => project.has(folder ? `${folder}/__init__.py` : '__init__.py');

  let file: string | undefined;
  if (dots > 0) {
    const folder = foldersAbove(from)[dots - 1];
    file = folder === undefined ? undefined : under(folder);
  } else {
    // Python searches folders that are not themselves packages: a script's own, and those that were installed.
    const near = foldersAbove(from).filter((folder) => !isPackage(folder));
    const far = project.filesKnownAs(`python package ${names[0]}`, from).map((init) => parentOf(parentOf(init)));
    const roots = [
      ...near.flatMap((folder) => [folder, joined(folder, 'src')]),
      ...far.filter((folder) => !isPackage(folder)),
    ];
    for (const root of roots) file ??= under(root);
    if (isPackage('')) file ??= names[0] === project.name ? under('', names.slice(1)) : under('');
  }
  return file === undefined ? undefined : { file };
}

export function pythonKeys(file: string): string[] {
  return file.endsWith('/__init__.py') ? [`python package ${baseName(parentOf(file))}`] : [];
}
