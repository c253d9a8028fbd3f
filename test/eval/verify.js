// Proves that each task fails untouched and passes with its solution.
import { judge } from './judge.js';
import { solvedFiles, startingFiles } from './task-files.js';
import { runOn } from './workspace.js';

/** Says whether all are sound. */
export async function verify(tasks) {
  let sound = 0;
  for (const task of tasks) {
    const started = performance.now();
    const fault = await faultOf(task).catch((error) => error.message + (error.stdout ?? ''));
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    console.log(fault ? `BAD  ${task.id}: ${fault}` : `ok   ${task.id}  ${seconds} s`);
    if (!fault) sound++;
  }
  console.log(`${sound} of ${tasks.length} tasks are sound.`);
  return sound === tasks.length;
}

async function faultOf(task) {
  const solved = await judge(task, solvedFiles(task), task.sample ?? '');
  if (!solved.passed) return `it fails with its solution.\n${solved.output}`;
  const untouched = await judge(task, startingFiles(task), '');
  if (untouched.passed) return 'it passes untouched.';
  if (task.kind !== 'red') return undefined;
  const visible = await runOn(task.project, startingFiles(task), task.project.test);
  return visible.passed ? 'its visible suite is green.' : undefined;
}
