import { messageOf } from '../errors.ts';
import type { Settings } from '../settings/settings.ts';
import type { Trust, Trustable } from '../trust/trust.ts';
import { configsInProject, configsInSettings, type McpConfig } from './config.ts';
import { McpServer } from './server.ts';

/** A project's MCP servers. None is started until it is asked for. */
export class McpServers {
  all: McpServer[] = [];
  /** What .mcp.json holds, while it waits for the user's trust. */
  untrusted: Trustable[] = [];
  private mistake?: string;

  /** `given` come from an editor. Of two with one name, the user's own counts. */
  constructor(
    private readonly place: { root: string; cache: string },
    private readonly settings: Settings,
    private readonly trust: Trust,
    private readonly given: McpConfig[] = [],
  ) {
    this.reload();
  }

  get warnings(): string[] {
    const waiting = this.untrusted.length > 0 && 'The servers of .mcp.json wait for your trust: /mcp, or oaw trust.';
    return [this.mistake, waiting].filter((text) => typeof text === 'string');
  }

  /** A server whose configuration is the same keeps running. */
  reload(): void {
    const configs = [...this.ofProject(), ...configsInSettings(this.settings), ...this.given];
    const wanted = [...new Map(configs.map((config) => [config.name, config])).values()];
    const before = this.all;
    this.all = wanted.map(
      (config) =>
        before.find((server) => JSON.stringify(server.config) === JSON.stringify(config)) ??
        new McpServer(config, this.place),
    );
    for (const server of before.filter((one) => !this.all.includes(one))) void server.close();
  }

  trustProject(): void {
    this.trust.add(this.untrusted);
    this.reload();
  }

  /** Starts them in the background, to learn their tools. Gives what went wrong, when all have answered or failed. */
  async learn(which: 'all' | 'unknown'): Promise<string[]> {
    const servers = this.all.filter(({ names }) => which === 'all' || !names);
    const results = await Promise.allSettled(servers.map((server) => server.tools()));
    return results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((server) => server.close()));
  }

  private ofProject(): McpConfig[] {
    this.mistake = undefined;
    this.untrusted = [];
    try {
      const { configs, trustables } = configsInProject(this.place.root);
      this.untrusted = this.trust.lacking(trustables);
      return this.untrusted.length ? [] : configs;
    } catch (error) {
      this.mistake = messageOf(error);
      return [];
    }
  }
}
