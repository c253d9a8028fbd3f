import fs from 'node:fs';
import { parseRule } from '../../agent/approvals/rules.ts';
import { SkillLibrary } from '../../agent/skills/library.ts';
import { TOOL_NAMES } from '../../agent/tools/toolbox.ts';
import type { Checkpoints } from '../../services/checkpoints/checkpoints.ts';
import { Failure, messageOf } from '../../services/errors.ts';
import { ripgrepPath } from '../../services/files/ripgrep.ts';
import { shownUrl } from '../../services/http/address.ts';
import { configsInProject, configsInSettings } from '../../services/mcp/config.ts';
import { modelWarnings, spillAdvice } from '../../services/models/advice.ts';
import type { ModelChooser } from '../../services/models/model-chooser.ts';
import { OllamaServer } from '../../services/models/ollama.ts';
import { parseCommand } from '../../services/processes/parse-command.ts';
import { findShell } from '../../services/processes/shell.ts';
import { oawFolders } from '../../services/settings/folders.ts';
import { Permissions } from '../../services/settings/permissions.ts';
import type { Settings } from '../../services/settings/settings.ts';
import { count, grouped } from '../../services/text/wording.ts';
import { openOwnDatabase, repairOwnDatabase, repairReport } from '../database.ts';
import { createModelChooser } from '../models.ts';
import type { Options } from '../options.ts';
import { createCheckpoints, createSandbox, findProject, settingsIn } from '../project.ts';
import { EXIT, printList } from '../stdio.ts';

interface Check {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

/** What was found, then any warnings. */
type Finding = [detail: string, ...warnings: string[]];

const MARKS = { ok: '✓', warning: '!', failed: '✗' };
/** Earlier releases ignore `truncate: false`. */
const OLDEST_OLLAMA = '0.12.6';

/** `oaw doctor`. Gives the exit status. */
export async function runDoctor(options: Options): Promise<number> {
  const checks: Check[] = [];
  const check = async (name: string, examine: () => Finding | Promise<Finding>) => {
    try {
      const [detail, ...warnings] = await examine();
      checks.push({ name, status: warnings.length ? 'warning' : 'ok', detail: [detail, ...warnings].join('. ') });
      return true;
    } catch (error) {
      checks.push({ name, status: 'failed', detail: messageOf(error) });
      return false;
    }
  };

  const settings = () => settingsIn(options.directory);
  await check('Node', examineNode);
  await check('Search', () => [ripgrepPath()]);
  if ((await check('Data', examineData)) && (await check('Settings', () => examineSettings(settings())))) {
    const project = findProject(options.directory);
    if (project) await check('Checkpoints', () => examineCheckpoints(createCheckpoints(project)));
    const root = () => fs.realpathSync(options.directory ?? '.');
    await check('Skills', () => examineSkills(root(), settings()));
    await check('MCP', () => examineMcp(root(), settings()));
    await check('Shell', () => examineShell(settings()));
    await check('Sandbox', () => examineSandbox(root(), settings()));
    const chooser = () => createModelChooser(settings(), options);
    if (await check('Server', () => examineServer(chooser()))) await check('Model', () => examineModel(chooser()));
  }
  printList(checks, options.json, ({ name, status, detail }) => [`${MARKS[status]} ${name}`, detail]);
  return checks.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.done;
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

function examineNode(): Finding {
  const { node } = process.versions;
  if (isOlder(node, '20.19')) throw new Failure(`${node} is too old. Install Node 20.19 or later.`);
  const lacksKeys = isOlder(node, '22.17') || (!isOlder(node, '23') && isOlder(node, '24.2'));
  return process.platform === 'win32' && lacksKeys
    ? [node, 'Paste and Shift+Tab need 22.17+ or 24.2+ on Windows']
    : [node];
}

/** Having none is no fault until it is asked for. */
async function examineSandbox(root: string, settings: Settings): Promise<Finding> {
  const sandbox = createSandbox(root, settings);
  try {
    await sandbox.require();
    return [sandbox.name];
  } catch (error) {
    if (settings.get('sandbox.always') || settings.get('permissionMode') === 'auto') throw error;
    return [`${messageOf(error)} Mode auto needs one.`];
  }
}

function examineData(): Finding {
  openOwnDatabase().close();
  const report = repairReport ?? repairOwnDatabase();
  return report ? [oawFolders().data, report] : [oawFolders().data];
}

async function examineCheckpoints(checkpoints: Checkpoints): Promise<Finding> {
  const report = checkpoints.setAsideIfDamaged();
  const kept = `${(await checkpoints.list()).length} kept`;
  return report ? [kept, report] : [kept];
}

function examineSettings(settings: Settings): Finding {
  new Permissions(settings).read((rule) => parseRule(rule, TOOL_NAMES));
  const changed = settings.entries().filter((entry) => entry.source !== 'default');
  return [`${settings.files.global} (${changed.length} set)`];
}

function examineSkills(root: string, settings: Settings): Finding {
  const { skills, faults } = new SkillLibrary(root, oawFolders().data, settings).load();
  const found = `${skills.length} found`;
  return faults.length ? [found, `Their files have ${count(faults.length, 'fault')}: oaw skills check`] : [found];
}

/** Starts none of them. */
function examineMcp(root: string, settings: Settings): Finding {
  const { length } = [...configsInSettings(settings), ...configsInProject(root).configs];
  return [`${count(length, 'server')} configured`];
}

async function examineShell(settings: Settings): Promise<Finding> {
  const shell = findShell(settings.get('shell'));
  const { hazard } = await parseCommand('git status', shell.syntax);
  if (hazard) throw new Failure('The command parser does not work. Reinstall oaw.');
  return [shell.path];
}

async function examineServer(chooser: ModelChooser): Promise<Finding> {
  const server = await chooser.server();
  const models = await server.list();
  const found = `${shownUrl(server.url)}, ${count(models.length, 'model')}`;
  if (!(server instanceof OllamaServer)) {
    return models.length ? [found] : [found, 'It lists none, so the key and the model name could not be checked'];
  }
  const version = await server.version();
  const detail = `Ollama ${version} at ${found}`;
  return isOlder(version, OLDEST_OLLAMA)
    ? [detail, `Upgrade to ${OLDEST_OLLAMA}: this one truncates silently`]
    : [detail];
}

async function examineModel(chooser: ModelChooser): Promise<Finding> {
  const model = await chooser.open();
  const spill = await spillAdvice(model);
  const tools = model.nativeTools ? 'native tools' : 'tools described in the prompt';
  return [
    `${model.name}, window of ${grouped(model.window)} tokens, ${tools}`,
    ...modelWarnings(model, chooser.expectedName),
    ...(spill ? [`${spill.text}: --context-window ${spill.window}`] : []),
  ];
}
