// Every subcommand, tool and screen: on a folder of a project, and on ten copies of it all with years of history.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { call, ModelServer } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { opened, startUp, timeTo } from './keystrokes.js';
import { median } from './statistics.js';

const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command', '--allow', 'git_commit'];
const QUERY = 'validate a form field';
const FILE = 'probe.py';
const SIZES = [
  { name: 'small', copies: 0, conversations: 2, commits: 2 },
  { name: 'large', copies: 10, conversations: 2000, commits: 5000 },
];
const DAY_MS = 86_400_000;

const COMMANDS = [
  'index --no-vectors',
  `search ${QUERY}`,
  'graph',
  `graph ${FILE}`,
  'graph --format jsonl',
  `impact ${FILE}`,
  'checkpoints',
  'commit --dry-run',
  'plan list',
  'memory list',
  'memory search tabs',
  'memory past form',
  'skills list',
  'skills stats',
  'projects',
  'conversations',
  'config list',
  'permissions',
  'trust',
  'models',
  'doctor',
];

const TOOLS = {
  read_file: { path: FILE },
  grep: { pattern: 'ValidationError' },
  list_files: {},
  run_command: { command: 'true' },
  search_codebase: { query: QUERY },
  append_file: { path: FILE, content: '# More.\n' },
  get_project_overview: {},
  scan_project: {},
  get_project_architecture: {},
  get_related_files: { path: FILE },
  get_impact_radius: { target: 'probe' },
  query_code_graph: { relation: 'callers', target: 'probe' },
  get_code_review_context: {},
  recall_memory: { query: 'form field' },
  git_status: {},
  git_diff: {},
  git_log: { path: FILE },
};

/** [keys, what shows when it is ready] */
const SCREENS = {
  'Finding a file': [[KEYS.ctrl('p'), 'probe'], /▸ probe\.py/],
  'Searching the text': [[KEYS.ctrl('f'), 'def probe'], /probe\.py:1/],
  'The list of chats': [[KEYS.ctrl('g'), 'c'], /Request 1/],
  'Searching the chats': [[KEYS.ctrl('g'), 'c', '/', 'no such words'], /Nothing|No chat|No conv/],
  'The Index view': [[KEYS.alt('6')], /symbols/],
  'The Git screen': [[KEYS.alt('7')], /M probe\.py/],
  'Its history': [[KEYS.alt('7'), '\t'], /Commit \d/],
  'The Memory view': [[KEYS.alt('9')], /uses tabs/],
  'The Skills tab': [[KEYS.alt('0')], /merge-conflicts/],
  'The dashboard': [[KEYS.alt('p')], /1 changed/],
  'Project Home': [[KEYS.alt('h')], /Python/],
  'Its conversations': [[KEYS.alt('h'), '\t'], /Request 1/],
  Settings: [[KEYS.alt('s')], /maxSteps/],
};

export async function measureEverything(report, runs, { tree }) {
  if (!tree) throw new Error('Name a Python project with --tree.');
  const server = await ModelServer.start();
  for (const size of SIZES) {
    const box = await project(server, tree, size);
    const time = async (label, args, replies = []) => {
      const times = [];
      for (let run = 0; run < runs; run++) {
        server.play(...replies);
        const started = performance.now();
        const { code, stderr, stdout } = await box.run([...args, ...ALLOWED]);
        if (code !== 0) throw new Error(`${label}: ${stderr}${stdout}`);
        times.push(performance.now() - started);
      }
      report(`${label}, ${size.name}`, median(times), 'ms');
      if (times[0] > 2 * median(times)) report('  the first time', times[0], 'ms');
    };
    for (const command of COMMANDS) await time(`oaw ${command}`, command.split(' '));
    for (const [name, args] of Object.entries(TOOLS)) await time(name, ['tool', name, JSON.stringify(args)]);
    await time('--print, a question about the code', ['-p', `Where do we ${QUERY}?`], [{ text: 'There.' }]);
    await measureScreens(report, box, size.name, runs);
    box.remove();
  }
  server.close();
}

async function measureScreens(report, box, size, runs) {
  report(`Screen ready for typing, ${size}`, await startUp(box, [], runs), 'ms');
  for (const [label, [keys, ready]] of Object.entries(SCREENS)) {
    const screen = await opened(box);
    await screen.see('indexed');
    report(`${label}, ${size}`, await timeTo(screen, keys, ready), 'ms');
    await screen.close();
  }
}

async function project(server, tree, { copies, conversations, commits }) {
  const box = new Sandbox({ [FILE]: 'def probe():\n    return 1\n' }, { OLLAMA_HOST: server.url });
  if (copies === 0) fs.cpSync(path.join(tree, 'forms'), box.path('forms'), { recursive: true });
  for (let copy = 0; copy < copies; copy++)
    fs.cpSync(tree, box.path(`copy${copy}/${path.basename(tree)}`), { recursive: true });
  box.commitAll();
  addCommits(box, commits);
  await box.run(['index', '--no-vectors']);
  await box.run(['memory', 'add', 'The project uses tabs.']);
  const [{ file }] = await box.json('search', QUERY);
  for (let turn = 0; turn < 5; turn++) {
    const edit = call('append_file', { path: FILE, content: `# Turn ${turn}.\n` });
    server.play(call('read_file', { path: file, end_line: 200 }), edit, { text: `It is in ${file}.` });
    await box.run([...ALLOWED, ...(turn ? ['-c'] : []), '-p', `/debug why we ${QUERY} twice`]);
  }
  copyConversation(box, conversations);
  // Until they are two seconds old, files are read again at each sync.
  await sleep(2000);
  return box;
}

function addCommits(box, count) {
  const commit = (n) => {
    const message = `Commit ${n}`;
    const parent = n ? '' : 'from refs/heads/main^0\n';
    const header = `commit refs/heads/main\ncommitter Test <test@example.com> ${1_700_000_000 + n * 20_000} +0000`;
    return `${header}\ndata ${message.length}\n${message}\n${parent}M 644 inline count.txt\ndata ${String(n).length}\n${n}\n`;
  };
  box.write('../commits', Array.from({ length: count }, (_, n) => commit(n)).join(''));
  box.git('-c', 'alias.import=!git fast-import --quiet < ../commits', 'import');
  box.git('reset', '-q', '--hard');
}

function copyConversation(box, count) {
  const database = new Database(path.join(box.data, 'oaw.db'));
  const { id, project_id } = database.prepare('SELECT * FROM conversations').get();
  const run = (sql, ...values) => database.prepare(sql).run(...values);
  database.transaction(() => {
    for (let n = 1; n < count; n++) {
      const at = Date.now() - (n * DAY_MS) / 2;
      run('INSERT INTO conversations VALUES (?, ?, ?, ?, ?, 0)', `copy${n}`, project_id, `Request ${n}`, at, at);
      run('INSERT INTO events SELECT ?, position, json FROM events WHERE conversation_id = ?', `copy${n}`, id);
      run('INSERT INTO skill_events SELECT * FROM skill_events LIMIT 10');
    }
  })();
  database.close();
}
