import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Failure, messageOf, rootCause } from '../errors.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { HttpError } from '../http/http.ts';
import { oneLine } from '../text/wording.ts';
import type { McpConfig } from './config.ts';
import type { Connection, McpTool } from './connection.ts';

/** One server. Its tools' names are kept from the last run, so that nothing has to wait for it. */
export class McpServer {
  names?: string[];
  trouble?: string;
  private connection?: Connection;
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
  async call(
    tool: string,
    args: Record<string, unknown>,
    timeoutMs: number,
    signal: AbortSignal,
    isRetry = false,
  ): Promise<{ ok: boolean; output: string }> {
    const connection = await this.connect();
    try {
      return await connection.call(tool, args, timeoutMs, signal);
    } catch (error) {
      if (isRetry || !isSessionLost(error)) throw this.failure(error);
    }
    await this.close();
    return this.call(tool, args, timeoutMs, signal, true);
  }

  /** Resolves when the server has gone. */
  async close(): Promise<void> {
    const { connection } = this;
    this.stopping.abort();
    this.stopping = new AbortController();
    this.connecting = undefined;
    await connection?.closing;
  }

  private connect(): Promise<Connection> {
    this.connecting ??= this.open(this.stopping.signal);
    return this.connecting;
  }

  private async open(signal: AbortSignal): Promise<Connection> {
    const onEnd = () => signal.aborted || void this.close();
    try {
      const { Connection } = await import('./connection.ts');
      const connection = new Connection(this.config, this.place.root, signal, onEnd, (tools) => this.remember(tools));
      this.connection = connection;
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

/** A server that was restarted has not acted on the call, and wants a new session. */
function isSessionLost(error: unknown): boolean {
  return (
    error instanceof HttpError &&
    (error.status === 404 || (error.status === 400 && /session|initialized/i.test(error.message)))
  );
}
