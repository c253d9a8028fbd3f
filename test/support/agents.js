// How to run oaw, and the peer that it is measured beside, against one Ollama.
import path from 'node:path';
import { WINDOW } from './real-ollama.js';
import { OAW } from './sandbox.js';

function oaw(settings) {
  return (box, url, model) => {
    box.write(path.join(box.data, 'settings.json'), JSON.stringify(settings));
    return {
      command: [process.execPath, OAW, '--model', model, '--context-window', String(WINDOW)],
      env: { OLLAMA_HOST: url },
      unattended: ['--permission-mode', 'acceptEdits', '--allow', 'run_command'],
    };
  };
}

/** PI_COMMAND is the command that starts pi, such as a newer Node and then its script. */
function pi(box, url, model) {
  const local = {
    baseUrl: `${url}/v1`,
    api: 'openai-completions',
    apiKey: 'unused',
    models: [{ id: model, contextWindow: WINDOW }],
  };
  // Its default reserve for compaction is larger than this whole window.
  const compaction = { reserveTokens: WINDOW / 8, keepRecentTokens: WINDOW / 4 };
  box.write(path.join(box.root, '.pi/agent/models.json'), JSON.stringify({ providers: { local } }));
  box.write(
    path.join(box.root, '.pi/agent/settings.json'),
    JSON.stringify({ defaultProvider: 'local', defaultModel: model, compaction }),
  );
  return {
    command: (process.env.PI_COMMAND ?? 'pi').split(' '),
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' },
    unattended: [],
  };
}

export const AGENTS = {
  oaw: oaw({}),
  'oaw-all-tools': oaw({ tools: 'all' }),
  'oaw-no-context': oaw({ autoContext: 0 }),
  pi,
};
