// The tools of MCP servers, each named SERVER__TOOL. Nothing is known of their effect, so they count as commands do.
import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import type { McpTool } from '../../services/mcp/connection.ts';
import type { McpServer } from '../../services/mcp/server.ts';
import { clip, count, linesOf, oneLine } from '../../services/text/wording.ts';
import { unlessAborted } from '../../services/waiting.ts';
import type { Share } from '../context/share.ts';
import { parseLiteral } from '../recovery/literal.ts';
import { defineTool, type Tool, type ToolContext } from './tool.ts';

const LISTING = 'list_tools';
const ANYTHING = z.looseObject({});
/** Of a server with more, the model is told only how to list them. */
const MAX_NAMED = 40;
const FULL_DESCRIPTION = 600;

/** A name of any server's form is taken, as its tools may not be known yet. */
export function findMcpTool(called: string, servers: McpServer[]): Tool | undefined {
  const name = called.replace(/^mcp__(?=.+__)/, '');
  const server = servers.find((one) => name.startsWith(`${one.name}__`));
  const own = name.slice(`${server?.name}__`.length);
  if (!server) return undefined;
  return own === LISTING && !server.names?.includes(own) ? listingTool(server) : remoteTool(server, own);
}

/** All that a server costs the prompt. */
export function mcpLine({ name, names }: McpServer): string {
  if (!names || names.length > MAX_NAMED) return `use_tool has ${name}__${LISTING}, which lists that server's tools`;
  return `use_tool has ${[...names, LISTING].map((tool) => `${name}__${tool}`).join(', ')}`;
}

export function signatureOfMcp(server: McpServer, { name, description, inputSchema }: McpTool, length = 120): string {
  const fields = Object.keys(inputSchema.properties ?? {}).map(
    (field) => field + (inputSchema.required?.includes(field) ? '' : '?'),
  );
  return `${server.name}__${name}{${fields.join(', ')}}: ${oneLine(description, length)}`;
}

function listingTool(server: McpServer): Tool {
  return defineTool({
    name: `${server.name}__${LISTING}`,
    description: 'List the tools',
    effect: 'read',
    schema: ANYTHING,
    reach: () => ({}),
    preview: async () => ({ title: `List the tools of ${server.name}` }),
    async run(_, { signal, share }) {
      const tools = await unlessAborted(signal, server.tools());
      return { ok: true, output: fitted(tools.map((tool) => signatureOfMcp(server, tool)).join('\n'), share) };
    },
  });
}

function remoteTool(server: McpServer, name: string): Tool {
  const prepare = async (given: Record<string, unknown>, { signal, share }: ToolContext) => {
    const tools = await unlessAborted(signal, server.tools());
    const tool = tools.find((one) => one.name === name);
    if (!tool) throw new Failure(`${server.name} has no tool "${name}". ${mcpLine(server)}`);
    const { properties = {}, $defs, definitions, required } = tool.inputSchema;
    const schema = JSON.stringify({ ...properties, $defs, definitions });
    const usage = fitted(`${signatureOfMcp(server, tool, FULL_DESCRIPTION)}\n${schema}`, share);
    const missing = required?.find((field) => !(field in given));
    if (missing) throw new Failure(`Wrong call: ${missing} is missing. Use ${usage}`);
    const args = converted(given, tool);
    JSON.stringify(args, refuseRounded);
    return { args, usage };
  };
  return defineTool({
    name: `${server.name}__${name}`,
    description: '',
    effect: 'execute',
    schema: ANYTHING,
    reach: () => ({}),
    async preview(given, context) {
      const { args } = await prepare(given, context);
      return {
        title: `Call ${name} of the MCP server ${server.name}`,
        details: linesOf(JSON.stringify(args, null, 2)),
      };
    },
    async run(given, context) {
      const { args, usage } = await prepare(given, context);
      const { ok, output } = await server.call(name, args, context.commandTimeoutMs, context.signal);
      const isWrong = !ok && /invalid|validation/i.test(output);
      return { ok, output: (fitted(output, context.share) || '(no output)') + (isWrong ? `\nUse ${usage}` : '') };
    },
  });
}

/** Small models write numbers and lists as text. */
function converted(given: Record<string, unknown>, { inputSchema }: McpTool): Record<string, unknown> {
  const convert = ([field, value]: [string, unknown]) => {
    const { type } = (inputSchema.properties?.[field] ?? {}) as { type?: unknown };
    try {
      const isMistyped = typeof value === 'string' && typeof type === 'string' && type !== 'string';
      return [field, isMistyped ? parseLiteral(value) : value];
    } catch {
      return [field, value];
    }
  };
  return Object.fromEntries(Object.entries(given).map(convert));
}

/** Reading has changed the last digits of such a number, which is likely the id of something else now. */
function refuseRounded(field: string, value: unknown): unknown {
  if (typeof value === 'number' && /^-?\d+$/.test(String(value)) && !Number.isSafeInteger(value))
    throw new Failure(`The number in ${field} has too many digits to be sent exactly, so the call was not made.`);
  return value;
}

function fitted(text: string, share: Share): string {
  const lines = linesOf(text).map((line) => clip(line, share.tokens * 2));
  const shown = share.take(lines);
  const rest = lines.length - shown.length;
  return [...shown, ...(rest ? [`[and ${count(rest, 'more line')}]`] : [])].join('\n');
}
