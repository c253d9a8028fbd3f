// The files of a task: as published, as the agent finds them, and as solved.
import fs from 'node:fs';
import path from 'node:path';
import { cached } from './cache.js';
import { isWithin, readFiles, select, withEdits, withTexts, writeFiles } from './files.js';
import { LANGUAGES } from './languages.js';

const IGNORED = `
.venv
node_modules
__pycache__/
.pytest_cache/
.mypy_cache/
.ruff_cache/
.hypothesis/
.coverage
.nyc_output/
.tap/
coverage/
`;

function publishedFiles({ language, source }) {
  const fetched = cached('sources', [language, source], (folder) => {
    const downloads = path.join(folder, 'downloads');
    fs.mkdirSync(downloads);
    writeFiles(path.join(folder, 'files'), readFiles(LANGUAGES[language].download(source, downloads)));
    fs.rmSync(downloads, { recursive: true });
  });
  return readFiles(path.join(fetched, 'files'));
}

/** The project with a green suite, before any task has touched it. */
function projectFiles(project) {
  const { language, source, remove, edits, files } = project;
  const made = cached('projects', { language, source, remove, edits, files, IGNORED }, (folder) => {
    const kept = select(publishedFiles(project), (name) => !isWithin(name, remove));
    const edited = withEdits(withTexts(kept, files), edits);
    writeFiles(folder, withEdits(edited, [['.gitignore', '', IGNORED]]));
    LANGUAGES[language].settle?.(project, folder);
  });
  return readFiles(made);
}

/** With what the task hides from the agent. */
export function plantedFiles(task) {
  return withEdits(projectFiles(task.project), task.plant);
}

export function startingFiles(task) {
  return select(plantedFiles(task), (name) => !isWithin(name, task.remove));
}

export function solvedFiles(task) {
  const files = task.solution ? withEdits(plantedFiles(task), task.solution) : projectFiles(task.project);
  return select(files, (name) => !isWithin(name, task.remove));
}
