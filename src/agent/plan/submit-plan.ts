import * as z from 'zod/mini';
import { defineTool } from '../tools/tool.ts';
import { stepsFrom } from './steps.ts';

export const submitPlan = defineTool({
  name: 'submit_plan',
  description: 'Submit the plan. Each step is {title, files: [to change], commands: [to run]}',
  effect: 'read',
  schema: z.object({ steps: z.array(z.unknown()) }),
  reach: () => ({}),
  preview: async () => ({ title: 'Submit the plan' }),
  async run({ steps }, { folder }) {
    const pending = stepsFrom(steps, folder).map((step) => ({ ...step, status: 'pending' as const }));
    return { ok: true, output: 'Submitted. Wait for approval.', steps: pending };
  },
});
