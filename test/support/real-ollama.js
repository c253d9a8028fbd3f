// A real Ollama on loopback, with a small instruct model imported from Hugging Face. Both are cached.
import { execFile, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from './free-port.js';

export const CACHE = process.env.OAW_TEST_CACHE ?? path.join(os.homedir(), '.cache', 'oaw-tests');
/** The window of every request, the OpenAI-compatible ones included. */
export const WINDOW = 8192;

/** The first that can be downloaded is used; OAW_TEST_MODEL names another. */
const CANDIDATES = [
  'Qwen/Qwen2.5-Coder-1.5B-Instruct',
  'Qwen/Qwen2.5-1.5B-Instruct',
  'Qwen/Qwen2.5-0.5B-Instruct',
  'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  'HuggingFaceTB/SmolLM2-135M-Instruct',
];
const FILES = ['config.json', 'generation_config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];
const EMBEDDER = 'all-minilm-l6-v2';
const EMBEDDER_FILES = [
  ...FILES.filter((name) => !name.startsWith('generation')),
  'modules.json',
  '1_Pooling/config.json',
];
const run = promisify(execFile);

export async function startRealOllama() {
  const program = await findOllama();
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: path.join(CACHE, 'home'),
    OLLAMA_HOST: host,
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_CONTEXT_LENGTH: String(WINDOW),
  };
  fs.mkdirSync(env.HOME, { recursive: true });
  const child = spawn(program, ['serve'], { env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  process.on('exit', () => child.kill());
  const url = `http://${host}`;
  const installed = await listWhenUp(url, child);

  const repositories = process.env.OAW_TEST_MODEL ? [process.env.OAW_TEST_MODEL] : CANDIDATES;
  const cached = repositories.find((repository) => installed.includes(nameOf(repository)));
  const model = nameOf(cached ?? (await importFirstAvailable(repositories, program, env)));
  return {
    url,
    model,
    program,
    /** Imports the embedding model, and gives its name. */
    async embeddingModel() {
      if (!installed.includes(`${EMBEDDER}:latest`)) await importEmbedder(url);
      return EMBEDDER;
    },
    /** Empties the cache by unloading every model. */
    async unload() {
      const loaded = async () => (await (await fetch(`${url}/api/ps`)).json()).models;
      for (const { name } of await loaded())
        await fetch(`${url}/api/generate`, { method: 'POST', body: JSON.stringify({ model: name, keep_alive: 0 }) });
      while ((await loaded()).length) await sleep(100);
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}

function nameOf(repository) {
  return `${path.basename(repository).toLowerCase()}:q8_0`;
}

async function findOllama() {
  const prefix = path.join(CACHE, 'ollama');
  const folders = [...process.env.PATH.split(path.delimiter), path.join(prefix, 'bin')];
  const found = folders.map((folder) => path.join(folder, 'ollama')).find((file) => fs.existsSync(file));
  if (found) return found;
  await run('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'ollama=*=cpu*']).catch((error) => {
    throw new Error(`Put ollama on PATH, or micromamba so that it can be installed. ${error.message}`);
  });
  return path.join(prefix, 'bin', 'ollama');
}

async function listWhenUp(url, child) {
  while (child.exitCode === null) {
    const response = await fetch(`${url}/api/tags`).catch(() => undefined);
    if (response) return (await response.json()).models.map((model) => model.name);
    await sleep(100);
  }
  throw new Error('ollama serve exited.');
}

async function importFirstAvailable(repositories, program, env) {
  for (const repository of repositories) {
    const folder = await download(repository, FILES);
    if (!folder) continue;
    fs.writeFileSync(path.join(folder, 'Modelfile'), modelfile(repository));
    await run(program, ['create', nameOf(repository), '-q', 'q8_0'], { env, cwd: folder, maxBuffer: 1e9 });
    fs.rmSync(folder, { recursive: true });
    return repository;
  }
  throw new Error(`None of these could be downloaded: ${repositories.join(', ')}`);
}

/** Through the API, as `ollama create` takes the pooling's config.json for the model's own. */
async function importEmbedder(url) {
  const folder = await download('sentence-transformers/all-MiniLM-L6-v2', EMBEDDER_FILES);
  if (!folder) throw new Error('The embedding model could not be downloaded.');
  const files = {};
  for (const file of EMBEDDER_FILES) {
    const body = fs.readFileSync(path.join(folder, file));
    files[file] = `sha256:${hash('sha256', body)}`;
    await fetch(`${url}/api/blobs/${files[file]}`, { method: 'POST', body });
  }
  const body = JSON.stringify({ model: EMBEDDER, files, stream: false });
  const response = await fetch(`${url}/api/create`, { method: 'POST', body });
  if (!response.ok) throw new Error(await response.text());
  fs.rmSync(folder, { recursive: true });
}

/** Gives the folder that holds the files, if they could all be had. */
async function download(repository, files) {
  const folder = path.join(CACHE, 'download');
  fs.rmSync(folder, { recursive: true, force: true });
  for (const file of files) {
    const response = await fetch(`https://huggingface.co/${repository}/resolve/main/${file}`);
    if (!response.ok) {
      process.stderr.write(`${repository} is not available (${response.status}).\n`);
      return undefined;
    }
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    await pipeline(response.body, fs.createWriteStream(path.join(folder, file)));
  }
  return folder;
}

/** ChatML, with calls in the form that the model was trained on: SmolLM2 puts them in a list. */
function modelfile(repository) {
  const [open, between, close] = repository.includes('SmolLM')
    ? ['<tool_call>[', ', ', ']</tool_call>']
    : ['<tool_call>\n', '\n</tool_call>\n<tool_call>\n', '\n</tool_call>'];
  const call = '{"name": "{{ $call.Function.Name }}", "arguments": {{ $call.Function.Arguments }}}';
  return `FROM .
PARAMETER stop <|im_end|>
TEMPLATE """{{- if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}

You have access to the following tools:
<tools>[{{ range $i, $tool := .Tools }}{{ if $i }}, {{ end }}{{ $tool }}{{ end }}]</tools>

Write tool calls in exactly this format:
${open}{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}}${close}{{ end }}<|im_end|>
{{ end }}
{{- range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}${open}{{ range $i, $call := .ToolCalls }}{{ if $i }}${between}{{ end }}${call}{{ end }}${close}{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
"""
`;
}
