// What may still change in a prefix. With the first message, all of it is settled.
import type { ProjectMemory } from '../../services/memory/project-memory.ts';
import type { ToolSchema } from '../../services/models/types.ts';
import type { AgentEvent } from '../events.ts';
import { preferencesText } from '../memory/recalled.ts';
import { submitPlan } from '../plan/submit-plan.ts';
import { schemaOf } from '../tools/schema.ts';

/** The part of the prompt that is the same in every request. */
export interface Prefix {
  system: string;
  /** AGENTS.md */
  instructions: string;
  preferences: string;
  tools: ToolSchema[];
}

export function offersPlanTool({ tools }: Prefix): boolean {
  return tools.some(({ name }) => name === submitPlan.name);
}

/** The same object when nothing differs. `submit_plan` has a schema only in a conversation that starts in plan mode. */
export function prefixNow(prefix: Prefix, events: AgentEvent[], isPlanMode: boolean, memory: ProjectMemory): Prefix {
  const first = events.find((event) => event.type === 'user');
  const startsPlanning = first ? first.isPlanning === true : isPlanMode;
  const preferences = first ? prefix.preferences : preferencesText(memory);
  if (startsPlanning === offersPlanTool(prefix) && preferences === prefix.preferences) return prefix;
  const others = prefix.tools.filter(({ name }) => name !== submitPlan.name);
  return { ...prefix, preferences, tools: startsPlanning ? [...others, schemaOf(submitPlan)] : others };
}
