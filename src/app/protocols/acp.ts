// `oaw acp`: the Agent Client Protocol, for editors.
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { version } from '../../../package.json';
import { Failure } from '../../services/errors.ts';
import { type McpConfig, serverName } from '../../services/mcp/config.ts';
import { AgentFactory } from '../agent-factory.ts';
import { Headless } from '../headless.ts';
import type { Options } from '../options.ts';
import { openProject } from '../project.ts';
import { EXIT, interruption } from '../stdio.ts';
import { AcpSession } from './acp-session.ts';

const CAPABILITIES = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {} },
};

export async function serveAcp(options: Options): Promise<void> {
  const sessions = new Map<string, AcpSession>();
  const sessionOf = (id: string) => {
    const session = sessions.get(id);
    if (!session) throw acp.RequestError.invalidParams(undefined, `There is no session ${id}.`);
    return session;
  };
  const open = async (request: acp.NewSessionRequest, client: acp.AgentContext, stored?: string) => {
    const earlier = sessions.get(stored ?? '');
    if (earlier && !earlier.isStored) return earlier;
    const agent = new AgentFactory(openProject(request.cwd), options, request.mcpServers.flatMap(mcpConfigOf));
    await agent.checkSandbox();
    await earlier?.close();
    // One that has gone on in a copy keeps the id by which the editor knows it.
    const id =
      stored === undefined ? undefined : agent.project.conversations.find(earlier?.conversationId ?? stored).id;
    const session = new AcpSession(new Headless(agent, id, true), client, stored);
    sessions.set(session.id, session);
    return session;
  };

  const { session } = acp.methods.agent;
  const app = acp
    .agent({ name: 'oaw' })
    .onRequest(acp.methods.agent.initialize, () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: CAPABILITIES,
      agentInfo: { name: 'oaw', version },
      authMethods: [],
    }))
    .onRequest(session.new, async ({ params, client }) => {
      const opened = await explaining(() => open(params, client));
      return { sessionId: opened.id, modes: opened.start() };
    })
    .onRequest(session.load, async ({ params, client }) => {
      const opened = await explaining(() => open(params, client, params.sessionId));
      await opened.replay();
      return { modes: opened.start() };
    })
    .onRequest(session.list, ({ params }) => explaining(async () => listSessions(params.cwd ?? options.directory)))
    .onRequest(session.setMode, ({ params }) => explaining(() => sessionOf(params.sessionId).setMode(params.modeId)))
    .onRequest(session.prompt, ({ params }) => explaining(() => sessionOf(params.sessionId).prompt(params.prompt)))
    .onNotification(session.cancel, ({ params }) => sessions.get(params.sessionId)?.cancel());

  interruption().addEventListener('abort', () => process.exit(EXIT.interrupted));
  const stream = acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream);
  await app.connect(stream).closed;
  await Promise.all([...sessions.values()].map((one) => one.close()));
}

function listSessions(folder: string | undefined): acp.ListSessionsResponse {
  const { conversations, path: cwd } = openProject(folder);
  const sessions = conversations.list().map(({ id, title, updatedAt }) => {
    return { sessionId: id, cwd, title, updatedAt: new Date(updatedAt).toISOString() };
  });
  return { sessions };
}

/** The library would send a bare "Internal error". */
async function explaining<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Failure ? acp.RequestError.internalError(undefined, error.message) : error;
  }
}

function mcpConfigOf(server: acp.McpServer): McpConfig[] {
  const record = (pairs: { name: string; value: string }[]) =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const base = { name: serverName(server.name), args: [], env: {}, headers: {} };
  if ('command' in server) return [{ ...base, command: server.command, args: server.args, env: record(server.env) }];
  return 'url' in server ? [{ ...base, type: server.type, url: server.url, headers: record(server.headers) }] : [];
}
