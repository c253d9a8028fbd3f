// `oaw mcp`: the tools that read the index and memory, for other agents.
import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../package.json';
import { schemaOf } from '../../agent/tools/schema.ts';
import { KNOWLEDGE_TOOLS } from '../../agent/tools/toolbox.ts';
import { AgentFactory } from '../agent-factory.ts';
import { runAlone } from '../lone-call.ts';
import type { Options } from '../options.ts';
import { openProject } from '../project.ts';

export async function serveMcp(options: Options): Promise<void> {
  const agent = new AgentFactory(openProject(options.directory), options);
  const { toolbox, workplace } = agent;
  const tools = KNOWLEDGE_TOOLS.filter((tool) => toolbox.tools.includes(tool));
  const server = new Server({ name: 'oaw', version }, { capabilities: { tools: {} } });

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(schemaOf).map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters,
      annotations: { readOnlyHint: true },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { ok, output } = tools.some(({ name }) => name === params.name)
      ? await runAlone(agent, toolbox.resolve({ name: params.name, arguments: params.arguments }), signal)
      : { ok: false, output: `There is no tool "${params.name}".` };
    return { content: [{ type: 'text', text: output }], isError: !ok };
  });

  await server.connect(new StdioServerTransport());
  // The first question then finds the index ready. A failure is reported to whoever asks.
  if (workplace.index.isWanted) workplace.index.catchUp().catch(() => {});
  await once(process.stdin, 'end');
  process.once('beforeExit', () => agent.close());
}
