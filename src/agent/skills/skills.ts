// A project's skills, as the rest of oaw holds them.
import type { ProjectIndex } from '../../services/index/project-index.ts';
import type { Score } from '../events.ts';
import type { SkillLibrary } from './library.ts';
import { type Advisers, route } from './routing.ts';
import type { Skill } from './skill.ts';
import type { SkillVectors } from './vectors.ts';

export class Skills {
  private loading?: Promise<SkillVectors>;

  constructor(
    readonly library: SkillLibrary,
    private readonly index: ProjectIndex,
    private readonly vectorFolder: string,
  ) {}

  /** Embeddings are used where the code has them, as the message is then embedded anyway. */
  route(request: string, skills: Skill[], judge?: Advisers['judge']): Promise<Score[]> {
    const margins: Advisers['margins'] = async (...asked) => (await this.vectors()).margins(...asked);
    return route(request, skills, { margins: this.index.hasVectors ? margins : undefined, judge });
  }

  /** Embeds new descriptions before a message needs them. */
  async prepare(): Promise<void> {
    if (this.index.hasVectors) await (await this.vectors()).catchUp(this.library.load().skills);
  }

  private vectors(): Promise<SkillVectors> {
    this.loading ??= import('./vectors.ts').then(({ SkillVectors }) => new SkillVectors(this.vectorFolder, this.index));
    return this.loading;
  }
}
