import { signatureOfMcp } from '../../agent/tools/mcp-tools.ts';
import { schemaOf, signatureOf } from '../../agent/tools/schema.ts';
import { messageOf, UsageFailure } from '../../services/errors.ts';
import type { McpServer } from '../../services/mcp/server.ts';
import { within } from '../../services/waiting.ts';
import { AgentFactory } from '../agent-factory.ts';
import { runAlone } from '../lone-call.ts';
import type { Options } from '../options.ts';
import { openProject } from '../project.ts';
import { EXIT, interruption, print, printError, printJson, printList } from '../stdio.ts';

const LISTING_PATIENCE_MS = 5000;

/** `oaw tool`. Gives the exit status. */
export async function runTool(name: string | undefined, json = '{}', options: Options): Promise<number> {
  const agent = new AgentFactory(openProject(options.directory), options);
  try {
    return name ? await callTool(agent, name, json) : await listTools(agent);
  } finally {
    await agent.close();
  }
}

async function callTool(agent: AgentFactory, name: string, json: string): Promise<number> {
  const call = agent.toolbox.resolve({ name, arguments: parseArguments(json) });
  if (!agent.toolbox.isTool(name)) throw new UsageFailure([call.problem, ...agent.workplace.mcp.warnings].join(' '));
  await agent.checkSandbox();
  const signal = interruption();
  const { ok, output, denied, uncovered } = await runAlone(agent, call, signal);
  if (agent.options.json) printJson({ ok, output }, 2);
  else print(output);
  if (uncovered) printError(uncovered);
  if (signal.aborted) return EXIT.interrupted;
  if (denied) return EXIT.stoppedShort;
  return ok ? EXIT.done : EXIT.failed;
}

async function listTools({ toolbox, workplace, options }: AgentFactory): Promise<number> {
  const own = toolbox.tools.map((tool) => ({
    ...schemaOf(tool),
    effect: tool.effect,
    signature: signatureOf(schemaOf(tool)),
  }));
  const remote = await Promise.all(workplace.mcp.all.map(toolsOf));
  printList([...own, ...remote.flat()], options.json, (tool) => [tool.effect, tool.signature]);
  for (const warning of workplace.mcp.warnings) printError(`oaw: ${warning}`);
  return EXIT.done;
}

async function toolsOf(server: McpServer) {
  const tools = await within(LISTING_PATIENCE_MS, server.tools()).catch(() => undefined);
  if (!tools) printError(`oaw: ${server.trouble ?? `The MCP server ${server.name} has not answered.`}`);
  return (tools ?? []).map((tool) => ({
    name: `${server.name}__${tool.name}`,
    description: tool.description,
    parameters: tool.inputSchema,
    effect: 'execute',
    signature: signatureOfMcp(server, tool),
  }));
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new UsageFailure(`The arguments are not valid JSON: ${messageOf(error)}`);
  }
}
