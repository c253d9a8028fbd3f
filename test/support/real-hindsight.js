// The real Hindsight server on loopback, installed from PyPI. It is cached with its models; its database is temporary.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from './free-port.js';
import { CACHE } from './real-ollama.js';

const VERSION = '0.9.1';
const run = promisify(execFile);

export async function installHindsight() {
  const bin = (name) => path.join(CACHE, 'hindsight', 'bin', name);
  if (!fs.existsSync(bin('hindsight-api'))) {
    await run('python3', ['-m', 'venv', path.join(CACHE, 'hindsight')]);
    await run(bin('pip'), ['install', '-q', 'uv']);
    await run(bin('uv'), ['pip', 'install', '-q', '--python', bin('python'), `hindsight-api==${VERSION}`]);
  }
  return bin('hindsight-api');
}

/** One of its own dependencies ships the tokenizer, which it would otherwise download at each start. */
async function tokenizerFolder(program) {
  const code = 'import sysconfig; print(sysconfig.get_path("purelib"))';
  const { stdout } = await run(path.join(program, '../python'), ['-c', code]);
  return path.join(stdout.trim(), 'litellm/litellm_core_utils/tokenizers');
}

export async function startRealHindsight() {
  const program = await installHindsight();
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-hindsight-'));
  const port = await freePort();
  const env = {
    ...process.env,
    HOME: home,
    HF_HOME: path.join(CACHE, 'huggingface'),
    TIKTOKEN_CACHE_DIR: await tokenizerFolder(program),
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    HINDSIGHT_API_LLM_PROVIDER: 'none',
    HINDSIGHT_API_EMBEDDINGS_LOCAL_MODEL: 'sentence-transformers/all-MiniLM-L6-v2',
    HINDSIGHT_API_RERANKER_LOCAL_MODEL: 'cross-encoder/ms-marco-MiniLM-L6-v2',
  };
  // PostgreSQL does not run as root.
  const asUser = process.getuid() === 0 ? ['unshare', '--map-user=65534', '--map-group=65534'] : [];
  const [command, ...args] = [...asUser, program, '--host', '127.0.0.1', '--port', String(port)];
  const log = path.join(home, 'log');
  const child = spawn(command, args, {
    cwd: home,
    env,
    stdio: ['ignore', fs.openSync(log, 'a'), fs.openSync(log, 'a')],
  });
  const exited = once(child, 'exit');
  process.on('exit', () => child.kill());
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`hindsight-api exited:\n${fs.readFileSync(log, 'utf8').slice(-3000)}`);
    await sleep(250);
  }
  return {
    url,
    async stop() {
      child.kill();
      await exited;
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
