import * as z from 'zod/mini';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import type { RawCall, ToolSchema } from '../../services/models/types.ts';
import { findToolName } from '../recovery/aliases.ts';
import { mendArguments } from '../recovery/mend-arguments.ts';
import { mendPath } from '../recovery/mend-path.ts';
import { appendFile } from './append-file.ts';
import { GRAPH_TOOLS } from './code/graph-tools.ts';
import { PROJECT_TOOLS } from './code/project-tools.ts';
import { getCodeReviewContext } from './code/review-context.ts';
import { searchCodebase } from './code/search-codebase.ts';
import { deleteFile } from './delete-file.ts';
import { editFile } from './edit-file.ts';
import { GIT_TOOLS } from './git-tools.ts';
import { grep } from './grep.ts';
import { listFiles } from './list-files.ts';
import { moveFile } from './move-file.ts';
import { readFile } from './read-file.ts';
import { runCommand } from './run-command.ts';
import { requiredText, schemaOf, signatureOf } from './schema.ts';
import type { Tool } from './tool.ts';
import { writeFile } from './write-file.ts';

const CORE = [readFile, writeFile, editFile, grep, listFiles, runCommand, searchCodebase];
const OTHERS = [appendFile, deleteFile, moveFile, ...PROJECT_TOOLS, ...GRAPH_TOOLS, getCodeReviewContext, ...GIT_TOOLS];

const USE_TOOL = {
  name: 'use_tool',
  description: `Call one of: ${OTHERS.map((tool) => tool.name).join(', ')}`,
  schema: z.object({ name: requiredText, arguments: z.optional(z.looseObject({})) }),
};

/** A call after mending. It has either a `target` to run or a `problem` to tell the model. */
export interface ResolvedCall {
  name: string;
  arguments: Record<string, unknown>;
  /** False when the call does not fit the schema of the tool that it names. */
  valid: boolean;
  /** The tool that it names or, through `use_tool`, reaches. */
  tool?: Tool;
  target?: { tool: Tool; args: Record<string, unknown> };
  problem?: string;
}

export class Toolbox {
  readonly tools = [...CORE, ...OTHERS];
  readonly names = [...this.tools, USE_TOOL].map((tool) => tool.name);
  /** The schemas sent with each request. */
  readonly offered: ToolSchema[];

  constructor(
    private readonly selection: 'core' | 'all',
    private readonly folder: ProjectFolder,
  ) {
    this.offered = (selection === 'all' ? this.tools : [...CORE, USE_TOOL]).map(schemaOf);
  }

  isTool(name: string): boolean {
    return findToolName(name, this.names) !== undefined;
  }

  /** Mends a call's name and arguments, and checks them. */
  resolve(call: RawCall): ResolvedCall {
    const name = findToolName(call.name, this.names);
    const tool = this.tools.find((known) => known.name === name);
    const definition = name === USE_TOOL.name ? USE_TOOL : tool;
    if (!definition) {
      const problem = `There is no tool "${call.name}". The tools are: ${this.names.join(', ')}.`;
      return {
        name: call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
        arguments: {},
        valid: false,
        problem,
      };
    }

    const schema = schemaOf(definition);
    const { args, problems } = mendArguments(call.arguments, schema, tool?.effect === 'read');
    for (const issue of problems.length ? [] : (definition.schema.safeParse(args).error?.issues ?? [])) {
      const field = String(issue.path[0]);
      problems.push(field in args ? `${field} has a wrong value` : `${field} is missing`);
    }
    if (typeof args.path === 'string') args.path = mendPath(args.path, this.folder);
    const resolved = { name: definition.name, arguments: args, valid: problems.length === 0, tool };
    if (!resolved.valid)
      return { ...resolved, problem: `Wrong call: ${problems.join('; ')}. Use ${signatureOf(schema)}` };
    if (tool) return { ...resolved, target: { tool, args } };

    const inner = this.resolve({ name: String(args.name), arguments: args.arguments });
    const shown = inner.valid ? { name: inner.name, arguments: inner.arguments } : args;
    return { ...inner, name: definition.name, arguments: shown, valid: true };
  }

  /** A line for each tool behind `use_tool` that a request seems to call for. */
  hintsFor(request: string): string[] {
    const called = this.selection === 'all' ? [] : OTHERS.filter((tool) => tool.cue?.test(request));
    return called.map((tool) => `use_tool has ${signatureOf(schemaOf(tool))}`);
  }
}
