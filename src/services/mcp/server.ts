import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Failure, messageOf, rootCause } from '../errors.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { oneLine } from '../text/wording.ts';
import type { McpConfig } from './config.ts';
import type { Connection, McpTool } from './connection.ts';

/** One server. Its tools' names are kept from the last run, so that nothing has to wait for it. */
export class McpServer {
  names?: string[];
  trouble?: string;
  private connecting?: Promise<Connection>;
  private stopping = new AbortController();
  private readonly cacheFile: string;

  constructor(
    readonly config: McpConfig,
    private readonly place: { root: string; cache: string },
  ) {
    this.cacheFile = path.join(place.cache, 'mcp', hash('sha256', JSON.stringify(config)).slice(0, 24));
    if (fs.existsSync(this.cacheFile)) this.names = fs.readFileSync(this.cacheFile, 'utf8').split('\n').filter(Boolean);
  }

  get name(): string {
    return this.config.name;
  }

  async tools(): Promise<McpTool[]> {
    return (await this.connect()).tools;
  }

  /** A server that has died is started again by the next call. */
  async call(tool: string, args: Record<string, unknown>, timeoutMs: number, signal: AbortSignal) {
    const connection = await this.connect();
    return connection.call(tool, args, timeoutMs, signal).catch((error) => {
      throw this.failure(error);
    });
  }

  close(): void {
    this.stopping.abort();
    this.stopping = new AbortController();
    this.connecting = undefined;
  }

  private connect(): Promise<Connection> {
    this.connecting ??= this.open(this.stopping.signal);
    return this.connecting;
  }

  private async open(signal: AbortSignal): Promise<Connection> {
    const onEnd = () => signal.aborted || this.close();
    try {
      const { Connection } = await import('./connection.ts');
      const connection = new Connection(this.config, this.place.root, signal, onEnd, (tools) => this.remember(tools));
      await connection.open();
      this.trouble = undefined;
      return connection;
    } catch (error) {
      onEnd();
      const failure = this.failure(error);
      this.trouble = failure.message;
      throw failure;
    }
  }

  private remember(tools: McpTool[]): void {
    const names = tools.map(({ name }) => name);
    const isNews = names.join() !== this.names?.join();
    this.names = names;
    if (isNews) writeAtomically(this.cacheFile, names.join('\n'));
  }

  private failure(error: unknown): Failure {
    return new Failure(`The MCP server ${this.name} failed: ${oneLine(messageOf(rootCause(error)), 400)}`);
  }
}
