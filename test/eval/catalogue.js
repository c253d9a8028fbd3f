// The tasks of both halves. Each file in tuning/ and scored/ is one project with its tasks.
import fs from 'node:fs';

export const HALVES = ['tuning', 'scored'];

/** Each task gets its `project`, its `half`, and the id `project/id`. */
export async function loadTasks({ half, only, language }) {
  const tasks = [];
  for (const folder of half ? [half] : HALVES) {
    const files = fs.readdirSync(new URL(folder, import.meta.url)).filter((file) => file.endsWith('.js'));
    for (const file of files.sort()) {
      try {
        tasks.push(...(await tasksOf(folder, file)));
      } catch (error) {
        const problem = `${folder}/${file} cannot be loaded: ${error.message}`;
        if (!only) throw new Error(problem);
        console.error(problem);
      }
    }
  }
  const wanted = new RegExp(only ?? '');
  return tasks.filter((task) => wanted.test(task.id) && (!language || task.project.language === language));
}

async function tasksOf(half, file) {
  const { project } = await import(`./${half}/${file}`);
  return project.tasks.map((task) => ({ ...task, id: `${file.replace(/\.js$/, '')}/${task.id}`, project, half }));
}
