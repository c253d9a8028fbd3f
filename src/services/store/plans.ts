import { Failure } from '../errors.ts';
import type { Database } from './database.ts';
import { parseStored } from './stored-json.ts';

interface Stored {
  id: string;
  conversation: string;
}

/** The plans of one project, each as JSON. */
export class PlanStore<Plan extends Stored> {
  constructor(
    private readonly database: Database,
    private readonly projectId: string,
  ) {}

  /** Newest first. */
  list(): Plan[] {
    return this.select('1 = ?', 1);
  }

  latestOf(conversation: string): Plan | undefined {
    return this.select('conversation_id = ?', conversation)[0];
  }

  /** By its id, or by a start of it that no other shares. */
  find(id: string): Plan {
    const [found, other] = id ? this.select('instr(id, ?) = 1', id) : [];
    if (!found) throw new Failure(`This project has no plan "${id}". List them with: oaw plan list`);
    if (other) throw new Failure(`Several plans start with "${id}". Give more of the id.`);
    return found;
  }

  save(plan: Plan): Plan {
    this.database
      .prepare(
        `INSERT INTO plans (id, project_id, conversation_id, json) VALUES (?, ?, @conversation, @json)
         ON CONFLICT (id) DO UPDATE SET conversation_id = @conversation, json = @json`,
      )
      .run(plan.id, this.projectId, { conversation: plan.conversation, json: JSON.stringify(plan) });
    return plan;
  }

  /** Changes the plan as it is now, which another process may have changed. */
  update(id: string, change: (plan: Plan) => Plan): Plan {
    return this.database.transaction(() => this.save(change(this.find(id)))).immediate();
  }

  private select(condition: string, value: string | number): Plan[] {
    const query = `SELECT json FROM plans WHERE project_id = ? AND ${condition} ORDER BY rowid DESC`;
    return this.database
      .prepare<unknown[], string>(query)
      .pluck()
      .all(this.projectId, value)
      .map((json) => parseStored(json));
  }
}
