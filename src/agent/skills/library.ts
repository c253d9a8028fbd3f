// The skills that a project can use, and the mode of each.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { assetPath } from '../../services/assets.ts';
import { Failure } from '../../services/errors.ts';
import { writeAtomically } from '../../services/files/atomic-write.ts';
import { contains } from '../../services/files/paths.ts';
import type { SkillMode } from '../../services/settings/schema.ts';
import type { Settings } from '../../services/settings/settings.ts';
import type { Skill, SkillFault, Source } from './skill.ts';
import { normalName, type Reading, readSkillFile } from './skill-file.ts';
import { skillFilesIn } from './skill-folders.ts';

export interface Catalogue {
  /** By name. */
  skills: Skill[];
  faults: SkillFault[];
}

const SHARED_FOLDERS = ['.claude/skills', '.agents/skills'];

export class SkillLibrary {
  private readonly readings = new Map<string, { stamp: string; reading: Reading }>();

  constructor(
    private readonly root: string,
    private readonly dataFolder: string,
    private readonly settings: Settings,
  ) {}

  /** As the files are now. Only those that have changed are read again. */
  load(): Catalogue {
    const skills = new Map<string, Skill>();
    const faults: SkillFault[] = [];
    const seen = new Set<string>();
    const modes = this.modes();
    for (const [source, folder] of this.folders()) {
      for (const file of skillFilesIn(folder, faults)) {
        const real = fs.realpathSync.native(file);
        if (seen.has(real)) continue;
        seen.add(real);
        // A repository's link must not bring the user's other files into a prompt.
        const { text, faults: own } =
          source === 'project' && !contains(this.root, real) ? leaving(file) : this.read(file);
        faults.push(...own);
        if (!text) continue;
        const rival = skills.get(text.name);
        if (rival?.source === source)
          faults.push({ file: rival.file, line: 1, level: 'warning', message: `${file} has its name, and hides it.` });
        skills.set(text.name, { ...text, source, file, mode: modes.get(text.name) ?? 'auto' });
      }
    }
    return { skills: [...skills.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), faults };
  }

  find(name: string): Skill | undefined {
    return this.load().skills.find((skill) => skill.name === normalName(name));
  }

  require(name: string): Skill {
    const skill = this.find(name);
    if (!skill) throw new Failure(`There is no skill "${name}". List them with: oaw skills`);
    return skill;
  }

  setMode(name: string, mode: SkillMode): void {
    this.settings.set(`skills.${this.require(name).name}`, mode, 'project');
  }

  /** Those that are set, by name, in whatever case a hand has written it. A broken skill has its mode too. */
  modes(): Map<string, SkillMode> {
    return new Map(this.settings.named('skills').map(([name, mode]) => [normalName(name), mode as SkillMode]));
  }

  /** The file to edit. That of a built-in skill is a copy in the data folder, which then takes its place. */
  editableFile({ source, name, file }: Skill): string {
    if (source !== 'built-in') return file;
    const copy = path.join(this.dataFolder, 'skills', name, 'SKILL.md');
    if (!fs.existsSync(copy)) writeAtomically(copy, fs.readFileSync(file));
    return copy;
  }

  private folders(): (readonly [Source, string])[] {
    return [
      ['built-in', assetPath('skills')],
      ['data', path.join(this.dataFolder, 'skills')],
      ...SHARED_FOLDERS.map((name) => ['home', path.join(os.homedir(), name)] as const),
      ...SHARED_FOLDERS.map((name) => ['project', path.join(this.root, name)] as const),
    ];
  }

  private read(file: string): Reading {
    const { size, ctimeMs } = fs.statSync(file);
    const stamp = `${size} ${ctimeMs}`;
    const known = this.readings.get(file);
    const reading = known?.stamp === stamp ? known.reading : readSkillFile(file);
    this.readings.set(file, { stamp, reading });
    return reading;
  }
}

function leaving(file: string): Reading {
  return { faults: [{ file, line: 1, level: 'error', message: 'It is a link that leads out of the project.' }] };
}
