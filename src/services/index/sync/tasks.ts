import path from 'node:path';
import type { Sql } from '../../store/sql.ts';
import { type Analysis, analyse, type Job } from './analyse.ts';
import { type Resolution, Resolutions } from './resolution.ts';

/** The heavy work of one sync, which any thread can do. Resolving starts only when all analysing is over. */
export class Tasks {
  private resolutions?: Resolutions;

  constructor(
    private readonly root: string,
    private readonly openIndex: () => Sql,
  ) {}

  async analyse(jobs: Job[]): Promise<Analysis[]> {
    const analyses: Analysis[] = [];
    for (const job of jobs) analyses.push(await analyse(this.root, job));
    return analyses;
  }

  async resolve(files: string[]): Promise<Resolution[]> {
    this.resolutions ??= new Resolutions(this.openIndex(), path.basename(this.root));
    const { resolutions } = this;
    return files.map((file) => resolutions.of(file));
  }
}
