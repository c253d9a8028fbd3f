import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { Failure, messageOf } from '../errors.ts';
import { findCommand } from '../processes/find-program.ts';
import { killTree } from '../processes/kill-tree.ts';
import { startWatched } from '../processes/shell.ts';
import { within } from '../waiting.ts';

const KEPT_ERRORS = 300;
const GRACE_MS = { afterInput: 300, afterSignal: 1500 };

/** Unlike the library's own, this ends the server's whole process tree, however oaw ends. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server has gone. */
  ending?: string;
  private child?: ChildProcessWithoutNullStreams;
  private wasCalled = false;
  private readonly buffer = new ReadBuffer();

  constructor(
    private readonly command: string,
    private readonly args: string[],
    private readonly env: Record<string, string>,
    private readonly root: string,
  ) {}

  async start(): Promise<void> {
    const { command, root } = this;
    const program = findCommand(/[\\/]/.test(command) ? path.resolve(root, command) : command);
    if (!program) throw new Failure(`${command} is not installed.`);
    const child = startWatched([program, ...this.args], root, this.env);
    this.child = child;
    let errors = '';
    child.stderr.setEncoding('utf8').on('data', (text) => (errors = (errors + text).slice(-KEPT_ERRORS)));
    child.stdout.on('data', (chunk) => this.read(chunk));
    child.stdin.on('error', () => {});
    child.on('exit', (code, signal) => {
      // What it wrote last may still be on its way.
      setImmediate(() => {
        this.ending ??= `It ended with ${signal ?? `exit code ${code}`}. ${errors}`;
        void this.close();
      });
    });
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.wasCalled ||= 'method' in message && message.method === 'tools/call';
    this.child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (!child) return;
    // One that was never called has nothing to save, and nobody should wait for it.
    if (this.wasCalled && !this.ending) await askToStop(child);
    if (child.pid) killTree(child.pid);
    for (const stream of child.stdio) stream?.destroy();
    this.onclose?.();
  }

  private read(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch (error) {
      this.ending = messageOf(error);
      void this.close();
    }
    for (let message = this.next(); message !== null; message = this.next()) {
      if (message) this.onmessage?.(message);
    }
  }

  /** Undefined for a line that is no message, such as a server's log. */
  private next(): JSONRPCMessage | null | undefined {
    try {
      return this.buffer.readMessage();
    } catch {
      return undefined;
    }
  }
}

/** As the protocol has it: first its input ends, then it is told to terminate. */
async function askToStop(child: ChildProcessWithoutNullStreams): Promise<void> {
  const exited = once(child, 'exit');
  child.stdin.end();
  if ((await within(GRACE_MS.afterInput, exited)) || !child.pid) return;
  killTree(child.pid, 'SIGTERM');
  await within(GRACE_MS.afterSignal, exited);
}
