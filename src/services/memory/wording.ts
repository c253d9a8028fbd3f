// What the screen and the command line both say of memory.
import type { Project } from '../store/projects.ts';
import { localTime } from '../text/wording.ts';
import { ownBank } from './hindsight/place.ts';
import type { Row } from './shelf.ts';

/** `values` are one fact's, the earliest first. */
export function historyLines(values: Row[]): string[] {
  return values.flatMap(({ id, text, since, learntAt, source }, at) => {
    const next = values[at + 1]?.since;
    const span = next === since ? 'corrected' : `held from ${localTime(since)}${next ? ` to ${localTime(next)}` : ''}`;
    return [`${id}  ${text}`, `    ${span}; learnt ${localTime(learntAt)}, from the ${source}`];
  });
}

export function forgetWarning(project: Project, bank: string | undefined): string {
  const remote =
    bank === ownBank(project) ? `, and the Hindsight bank ${bank}` : `, and what it put into the shared bank ${bank}`;
  return `This deletes all conversations, plans, facts and preferences of ${project.path}${bank ? remote : ''}. It cannot be undone.`;
}
