import type { McpServer } from '../../services/mcp/server.ts';
import type { McpServers } from '../../services/mcp/servers.ts';
import { count } from '../../services/text/wording.ts';
import { trustLines } from '../../services/trust/trust.ts';
import type { Display } from '../terminal/display.ts';
import { plainLines, review } from '../widgets/review.tsx';

/** Shows how each server is, and offers to trust the project's. */
export async function showMcpServers(display: Display, servers: McpServers): Promise<void> {
  servers.reload();
  const waiting = servers.untrusted.length > 0;
  const texts = [
    ...servers.all.map(stateOf),
    ...(waiting ? ['These would run with all your rights.', ...trustLines(servers.untrusted)] : servers.warnings),
  ];
  const none = 'There is none. Name one in the settings, under mcpServers, or in .mcp.json.';
  const trusts = await review(display, {
    title: 'MCP servers',
    lines: (width) => plainLines(texts.length ? texts : [none], width),
    entries: waiting ? [{ key: 't', label: 'Trust and start them, until they change', value: true }] : [],
  });
  if (trusts) servers.trustProject();
  void servers.learn('all');
}

function stateOf({ name, names, trouble }: McpServer): string {
  return trouble ?? `${name}: ${names ? `${count(names.length, 'tool')}: ${names.join(', ')}` : 'starting'}`;
}
