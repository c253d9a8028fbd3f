import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { ProjectFolder } from '../../services/files/project-folder.ts';
import { viewFile } from './file-view.ts';
import { requiredText } from './schema.ts';
import { defineTool } from './tool.ts';

const MAX_LISTED = 40;

export const readSkillFile = defineTool({
  name: 'read_skill_file',
  description: "Read a file in a skill's folder",
  effect: 'read',
  schema: z.object({ skill: requiredText, path: z.optional(requiredText), start_line: z.optional(z.int()) }),
  reach: () => ({}),
  preview: async (args) => ({ title: `Read ${args.path ?? 'SKILL.md'} of the skill ${args.skill}` }),
  async run({ skill: name, path: given, start_line }, { skills, share }) {
    const skill = skills.library.require(name);
    if (skill.mode === 'off') throw new Failure(`The skill ${skill.name} is off here.`);
    const real = fs.realpathSync(skill.file);
    const folder = new ProjectFolder(path.dirname(real), []);
    const file = folder.locate(given ?? path.basename(real));
    if (!file) throw new Failure("That path is outside the skill's folder.");
    if (!fs.statSync(file.real, { throwIfNoEntry: false })?.isFile()) {
      const listed = fs.existsSync(file.real) ? file.real : folder.root;
      const names = fs.readdirSync(listed).slice(0, MAX_LISTED);
      throw new Failure(`${file.name} is no file. ${path.basename(listed)}/ holds: ${names.join(', ')}`);
    }
    if (folder.isSecret(file)) throw new Failure(`${file.name} may hold secrets.`);
    // It is not the project's file of that name, so the model has not seen that one.
    const { output } = await viewFile(file, { start_line }, share);
    return { ok: true, output };
  },
});
