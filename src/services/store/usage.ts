// The figures of use: turns and tokens by day, and what became of each skill.
import { localTime } from '../text/wording.ts';
import type { Database } from './database.ts';
import { Sql } from './sql.ts';

export interface SkillUse {
  name: string;
  /** `kept` is selected again while the history still holds it. */
  state: 'selected' | 'loaded' | 'kept' | 'skipped' | 'applied' | 'failed';
  why: 'slash' | 'pinned' | 'keyword' | 'meaning';
  trigger?: string;
}

export interface Activity {
  turns: number;
  inputTokens: number;
  outputTokens: number;
}

/** What some events add to the figures. */
export interface Tally extends Activity {
  skills: SkillUse[];
}

export interface SkillFigures extends Record<'selected' | 'loaded' | 'skipped' | 'applied' | 'failed', number> {
  lastUsedAt: number | null;
  /** Applied, of applied and failed. */
  successRate: number | null;
}

export const NO_FIGURES: SkillFigures = {
  selected: 0,
  loaded: 0,
  skipped: 0,
  applied: 0,
  failed: 0,
  lastUsedAt: null,
  successRate: null,
};

const TOP_TRIGGERS = 3;
const TOTALS = 'total(turns) AS turns, total(input_tokens) AS inputTokens, total(output_tokens) AS outputTokens';

export class UsageStore {
  private readonly sql: Sql;

  constructor(
    database: Database,
    private readonly projectId: string,
  ) {
    this.sql = new Sql(database);
  }

  add({ skills, ...activity }: Tally): void {
    const now = Date.now();
    if (activity.turns)
      this.sql.run(
        `INSERT INTO activity VALUES (?, ?, @turns, @inputTokens, @outputTokens) ON CONFLICT DO UPDATE SET
         turns = turns + @turns, input_tokens = input_tokens + @inputTokens, output_tokens = output_tokens + @outputTokens`,
        this.projectId,
        dayOf(now),
        activity,
      );
    for (const { name, state, why, trigger } of skills)
      this.sql.run(
        'INSERT INTO skill_events VALUES (?, ?, ?, ?, ?, ?)',
        this.projectId,
        name,
        state,
        why,
        trigger,
        now,
      );
  }

  totals(): Activity {
    return this.sql.one(`SELECT ${TOTALS} FROM activity WHERE project_id = ?`, this.projectId) as Activity;
  }

  /** The last so many days, the earliest first. */
  days(length: number): (Activity & { day: string })[] {
    const query = `SELECT ${TOTALS} FROM activity WHERE project_id = ? AND day = ?`;
    return Array.from({ length }, (_, index) => {
      const date = new Date();
      const day = dayOf(date.setDate(date.getDate() - (length - 1 - index)));
      return { day, ...(this.sql.one(query, this.projectId, day) as Activity) };
    });
  }

  /** By the skill's name. */
  skillFigures(scope: 'project' | 'global'): Map<string, SkillFigures> {
    const rows = this.sql.all<Omit<SkillFigures, 'successRate'> & { skill: string }>(
      `SELECT skill, sum(state = 'selected') AS selected, sum(state = 'loaded') AS loaded, sum(state = 'skipped') AS skipped,
         sum(state = 'applied') AS applied, sum(state = 'failed') AS failed,
         max(at) FILTER (WHERE state IN ('loaded', 'kept')) AS lastUsedAt
       FROM skill_events WHERE ? OR project_id = ? GROUP BY skill`,
      Number(scope === 'global'),
      this.projectId,
    );
    return new Map(
      rows.map(({ skill, ...figures }) => {
        const settled = figures.applied + figures.failed;
        return [skill, { ...figures, successRate: settled ? figures.applied / settled : null }];
      }),
    );
  }

  topTriggers(skill: string): { trigger: string; count: number }[] {
    return this.sql.all(
      `SELECT phrase AS "trigger", count(*) AS count FROM skill_events
       WHERE project_id = ? AND skill = ? AND state = 'selected' AND phrase NOT NULL
       GROUP BY phrase ORDER BY 2 DESC, 1 LIMIT ${TOP_TRIGGERS}`,
      this.projectId,
      skill,
    );
  }

  /** Newest first. */
  recentSkills(limit: number): (SkillUse & { at: number })[] {
    const query = `SELECT skill AS name, state, why, phrase AS "trigger", at FROM skill_events
      WHERE +project_id = ? ORDER BY rowid DESC LIMIT ?`;
    return this.sql.all(query, this.projectId, limit);
  }
}

function dayOf(time: number): string {
  return localTime(time).slice(0, 10);
}

export function successOf({ successRate }: SkillFigures): string {
  return successRate === null ? '-' : `${Math.round(successRate * 100)}%`;
}
