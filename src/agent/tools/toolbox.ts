import * as z from 'zod/mini';
import type { RawCall, ToolSchema } from '../../services/models/types.ts';
import { submitPlan } from '../plan/submit-plan.ts';
import { findToolName } from '../recovery/aliases.ts';
import { asObject, mendArguments } from '../recovery/mend-arguments.ts';
import { mendEscapes, mendPath } from '../recovery/mend-path.ts';
import { appendFile } from './append-file.ts';
import { applyPatch } from './apply-patch.ts';
import { GRAPH_TOOLS } from './code/graph-tools.ts';
import { PROJECT_TOOLS } from './code/project-tools.ts';
import { getCodeReviewContext } from './code/review-context.ts';
import { searchCodebase } from './code/search-codebase.ts';
import { deleteFile } from './delete-file.ts';
import { editFile } from './edit-file.ts';
import { GIT_TOOLS } from './git-tools.ts';
import { grep } from './grep.ts';
import { listFiles } from './list-files.ts';
import { findMcpTool } from './mcp-tools.ts';
import { MEMORY_TOOLS } from './memory-tools.ts';
import { moveFile } from './move-file.ts';
import { readFile } from './read-file.ts';
import { readSkillFile } from './read-skill-file.ts';
import { renameSymbol } from './rename/rename-symbol.ts';
import { runLinter, runTests } from './run/checks.ts';
import { PROCESS_TOOLS } from './run/process-tools.ts';
import { PROGRAM_TOOLS } from './run/programs.ts';
import { runCommand } from './run/run-command.ts';
import { requiredText, schemaOf, signatureOf } from './schema.ts';
import { SQL_TOOLS } from './sql-tools.ts';
import type { Tool, Workplace } from './tool.ts';
import { WEB_TOOLS } from './web-tools.ts';
import { writeFile } from './write-file.ts';

const CORE = [readFile, writeFile, editFile, grep, listFiles, runCommand, searchCodebase];
const OTHERS = [
  appendFile,
  deleteFile,
  moveFile,
  readSkillFile,
  ...PROJECT_TOOLS,
  ...GRAPH_TOOLS,
  getCodeReviewContext,
  renameSymbol,
  ...MEMORY_TOOLS,
  ...GIT_TOOLS,
  runTests,
  runLinter,
  ...PROGRAM_TOOLS,
  ...PROCESS_TOOLS,
  ...SQL_TOOLS,
  ...WEB_TOOLS,
];

/** Those that only read the index or memory, and need no model. */
export const KNOWLEDGE_TOOLS = [
  searchCodebase,
  ...PROJECT_TOOLS,
  ...GRAPH_TOOLS,
  getCodeReviewContext,
  ...MEMORY_TOOLS.filter(({ name }) => name === 'recall_memory'),
];

/** Accepted when a model calls them, but not among the tools that it is told of. */
const UNLISTED = [submitPlan, applyPatch];
const UNLISTED_NAMES = UNLISTED.map(({ name }) => name);
const BLIND = [appendFile, deleteFile, moveFile];
const USE_TOOL = 'use_tool';
const USE_TOOL_SCHEMA = z.object({ name: requiredText, arguments: z.optional(z.looseObject({})) });

/** Those that a rule may name, whether or not they are available here. */
export const TOOL_NAMES = [...[...CORE, ...OTHERS].map((tool) => tool.name), USE_TOOL];

/** A call after mending. It has either a `target` to run or a `problem` to tell the model. */
export interface ResolvedCall {
  /** The server's own, if it gave one. */
  id?: string;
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
  readonly tools: Tool[];
  readonly names: string[];
  /** The schemas sent with each request. */
  readonly offered: ToolSchema[];
  private readonly others: Tool[];
  private readonly useTool;

  constructor(
    private readonly selection: 'core' | 'all',
    private readonly workplace: Workplace,
  ) {
    this.others = OTHERS.filter((tool) => tool.isAvailable?.(workplace) ?? true);
    const description = `Call one of: ${this.others.map((tool) => tool.name).join(', ')}`;
    this.useTool = { name: USE_TOOL, description, schema: USE_TOOL_SCHEMA };
    this.tools = [...CORE, ...this.others];
    this.names = [...this.tools.map((tool) => tool.name), USE_TOOL];
    const forMcp = workplace.mcp.all.length ? [{ ...this.useTool, description: 'Call a tool of an MCP server' }] : [];
    this.offered = (selection === 'all' ? [...this.tools, ...forMcp] : [...CORE, this.useTool]).map(schemaOf);
  }

  /** As far as they are known. */
  get mcpNames(): string[] {
    return this.workplace.mcp.all.flatMap((server) => (server.names ?? []).map((name) => `${server.name}__${name}`));
  }

  isTool(name: string): boolean {
    const known = findMcpTool(name, this.workplace.mcp.all) ?? findToolName(name, [...this.names, ...UNLISTED_NAMES]);
    return known !== undefined;
  }

  /** Mends a call's name and arguments, and checks them. */
  resolve(call: RawCall): ResolvedCall {
    // First, as a server's read_file is not oaw's.
    const remote = findMcpTool(call.name, this.workplace.mcp.all);
    if (remote) return resolveRemote(remote, call.arguments);
    const name = findToolName(call.name, [...this.names, ...UNLISTED_NAMES]);
    const tool = [...this.tools, ...UNLISTED].find((known) => known.name === name);
    const definition = name === USE_TOOL ? this.useTool : tool;
    if (!definition) {
      const problem = `There is no tool "${call.name}". The tools are: ${[...this.names, ...this.mcpNames].join(', ')}.`;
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
    if (typeof args.path === 'string')
      args.path = mendPath(args.path, this.workplace.folder, BLIND.includes(tool as Tool));
    if (typeof args.destination === 'string') args.destination = mendEscapes(args.destination, this.workplace.folder);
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
    const called = this.selection === 'all' ? [] : this.others.filter((tool) => tool.cue?.test(request));
    return called.map((tool) => `use_tool has ${signatureOf(schemaOf(tool))}`);
  }
}

/** Its arguments are checked when its schema is at hand, which may take a while. */
function resolveRemote(tool: Tool, given: unknown): ResolvedCall {
  try {
    const args = asObject(given, ['arguments']);
    return { name: tool.name, arguments: args, valid: true, tool, target: { tool, args } };
  } catch {
    return {
      name: tool.name,
      arguments: {},
      valid: false,
      tool,
      problem: 'Wrong call: its arguments are not a JSON object.',
    };
  }
}
