import type { Project } from '../../../services/store/projects.ts';
import { rank } from '../../../services/text/rank.ts';
import { label, span, spread } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { FilteredList } from '../../widgets/filtered-list.ts';

export interface ProjectSwitcher {
  list(): Project[];
  switchTo(project: Project): void;
}

/** The registered projects. */
export class ProjectsTab {
  readonly list = new FilteredList<Project>({
    rows: (filter) => {
      this.projects ??= this.switcher.list();
      return rank(filter, this.projects, (project) => project.path);
    },
    draw: ({ id, name, path }, width) => {
      const mark = span(id === this.currentId ? '› ' : '  ', theme.heading);
      // Two projects may share a name, and then the folder above tells them apart.
      const above = path.split(/[\\/]/).at(-2) ?? '';
      return spread([mark, label(name), label(`  in ${above}`, theme.faint)], [], width);
    },
    activate: (project) => this.switcher.switchTo(project),
    empty: () => 'Run oaw in a folder to add it.',
  });
  private projects?: Project[];

  constructor(
    private readonly switcher: ProjectSwitcher,
    private readonly currentId: string,
  ) {}

  refresh(): void {
    this.projects = undefined;
  }
}
