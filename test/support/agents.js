// How to run oaw, and the peers that it is measured beside, against one model server.
// Each is given a box for its settings, and gives its `command`, its `env`, and the arguments for one `request`.
import path from 'node:path';
import { WINDOW } from './real-ollama.js';
import { OAW } from './sandbox.js';

function oaw(ownSettings) {
  return (box, url, model, { provider = 'ollama', settings, program = OAW } = {}) => {
    box.write(path.join(box.data, 'settings.json'), JSON.stringify({ ...ownSettings, ...settings }));
    return {
      command: [process.execPath, program, '--model', model, '--context-window', String(WINDOW)],
      env: {
        OAW_DATA_DIR: box.data,
        OAW_PROVIDER: provider,
        OAW_BASE_URL: provider === 'openai' ? `${url}/v1` : url,
      },
      request: (text) => ['-p', text, '--permission-mode', 'acceptEdits', '--allow', 'run_command'],
    };
  };
}

/** PI_COMMAND is the command that starts pi, such as a newer Node and then its script. */
function pi(box, url, model, { provider } = {}) {
  const endpoint =
    provider === 'anthropic'
      ? { baseUrl: url, api: 'anthropic-messages' }
      : { baseUrl: `${url}/v1`, api: 'openai-completions' };
  const local = { ...endpoint, apiKey: 'unused', models: [{ id: model, contextWindow: WINDOW }] };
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
    request: (text) => ['-p', text],
  };
}

/** AIDER_COMMAND is the command that starts aider. It writes whole files, and runs `test` after each edit. */
function aider(box, url, model, { provider = 'ollama', test } = {}) {
  const name = `${provider === 'ollama' ? 'ollama_chat' : provider}/${model}`;
  // It would otherwise size Ollama's window anew for each request, which reloads the model.
  const settings = provider === 'ollama' ? [{ name, extra_params: { num_ctx: WINDOW } }] : [];
  box.write(path.join(box.root, '.aider.model.settings.yml'), JSON.stringify(settings));
  // Without this list it tries to download one, and the error counts toward the length of its answer.
  const known = { [name]: { max_input_tokens: WINDOW } };
  box.write(path.join(box.root, '.aider/caches/model_prices_and_context_window.json'), JSON.stringify(known));
  const quiet = ['--no-check-update', '--analytics-disable', '--no-show-model-warnings', '--no-show-release-notes'];
  const editing = ['--edit-format', 'whole', '--no-auto-commits', '--no-gitignore', '--no-detect-urls'];
  return {
    command: [...(process.env.AIDER_COMMAND ?? 'aider').split(' '), '--model', name, ...quiet, ...editing],
    env: {
      OLLAMA_API_BASE: url,
      OPENAI_API_BASE: `${url}/v1`,
      OPENAI_API_KEY: 'unused',
      ANTHROPIC_API_BASE: url,
      ANTHROPIC_API_KEY: 'unused',
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    },
    request: (text) => ['--yes-always', '--auto-test', '--test-cmd', test, '-m', text],
  };
}

/** Any other agent: a shell command, which finds URL, MODEL, REQUEST and OAW in its environment. */
export function shellAgent(command) {
  return (_box, url, model, { program = OAW } = {}) => ({
    command: ['env'],
    env: { URL: url, MODEL: model, OAW: program },
    request: (text) => [`REQUEST=${text}`, 'sh', '-c', command],
  });
}

export const AGENTS = {
  oaw: oaw({}),
  'oaw-all-tools': oaw({ tools: 'all' }),
  'oaw-no-context': oaw({ autoContext: 0 }),
  aider,
  pi,
};
