// A connection to an MCP server, through the official client.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type CallToolResult, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { Failure } from '../errors.ts';
import { HttpError, plainFetch } from '../http/http.ts';
import { expanded, type McpConfig } from './config.ts';
import { StdioTransport } from './stdio-transport.ts';

const INPUT = z.looseObject({
  properties: z.catch(z.optional(z.record(z.string(), z.unknown())), undefined),
  required: z.catch(z.optional(z.array(z.string())), undefined),
});
const TOOL = z.object({
  name: z.catch(z.string(), ''),
  description: z.catch(z.string(), ''),
  inputSchema: z.catch(INPUT, {}),
});
const LISTING = z.object({ tools: z.array(TOOL), nextCursor: z.catch(z.optional(z.string()), undefined) });

export type McpTool = z.infer<typeof TOOL>;

/** npx may first have to fetch the server. */
const START_TIMEOUT_MS = 60_000;
const MAX_TOOLS = 500;
/** Such a name is safe in a prompt, a rule and a file of names. */
const TOOL_NAME = /^[\w./-]{1,128}$/;

export class Connection {
  tools: McpTool[] = [];
  closing?: Promise<void>;
  private readonly client = new Client({ name: 'oaw', version });
  private readonly transport: Transport;

  /** `signal` closes it, and `onEnd` is told when the server does. */
  constructor(
    config: McpConfig,
    root: string,
    private readonly signal: AbortSignal,
    onEnd: () => void,
    private readonly onTools: (tools: McpTool[]) => void,
  ) {
    signal.throwIfAborted();
    this.transport = transportFor(expanded(config), root);
    signal.addEventListener('abort', () => {
      this.closing = this.transport.close();
    });
    this.client.onclose = onEnd;
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.list());
  }

  async open(): Promise<void> {
    await this.explaining(this.client.connect(this.transport, { timeout: START_TIMEOUT_MS }).then(() => this.list()));
  }

  async call(name: string, args: Record<string, unknown>, timeout: number, signal: AbortSignal) {
    const calling = this.client.callTool({ name, arguments: args }, undefined, { timeout, signal });
    const { content = [], structuredContent, isError } = (await this.explaining(calling)) as CallToolResult;
    const texts = content.length || !structuredContent ? content.map(textOf) : [JSON.stringify(structuredContent)];
    return { ok: !isError, output: texts.join('\n') };
  }

  private async list(): Promise<void> {
    const tools: McpTool[] = [];
    let cursor: string | undefined;
    for (
      let page = 0;
      this.client.getServerCapabilities()?.tools && (page === 0 || cursor) && page < MAX_TOOLS;
      page++
    ) {
      // The library's own listing would refuse all the tools for a flaw in the schema of one.
      const options = { timeout: START_TIMEOUT_MS, signal: this.signal };
      const listed = await this.client.request({ method: 'tools/list', params: { cursor } }, LISTING, options);
      tools.push(...listed.tools.filter(({ name }) => TOOL_NAME.test(name)));
      cursor = tools.length < MAX_TOOLS ? listed.nextCursor : undefined;
    }
    this.tools = tools.slice(0, MAX_TOOLS);
    this.onTools(this.tools);
  }

  /** What a program said as it ended tells more than that the connection closed. */
  private explaining<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error) => {
      const ending = this.transport instanceof StdioTransport && this.transport.ending;
      if (ending) throw new Failure(ending);
      if (!(error instanceof StreamableHTTPError) || (error.code ?? 0) < 300) throw error;
      const said = error.message.replace(/^.*endpoint: */, '');
      throw new HttpError(error.code as number, `HTTP ${error.code} ${said}`);
    });
  }
}

function transportFor({ command, args, env, url, headers, type }: McpConfig, root: string): Transport {
  if (command) return new StdioTransport(command, args, env, root);
  if (!url || !/^https?:/.test(url) || !URL.canParse(url)) throw new Failure('It needs a command, or an http address.');
  const options = { requestInit: { headers }, fetch: plainFetch };
  return type === 'sse'
    ? new SSEClientTransport(new URL(url), options)
    : new StreamableHTTPClientTransport(new URL(url), options);
}

function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.mimeType}, not shown]`;
  return 'text' in part.resource ? part.resource.text : `[${part.resource.uri}, not shown]`;
}
