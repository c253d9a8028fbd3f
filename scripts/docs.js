// Writes the reference pages that come from the code. With --check it only says whether they are current.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { importSource } from './import-source.js';

const code = await importSource(
  'app/program.ts',
  'services/settings/schema.ts',
  'screens/workspace/commands.ts',
  'screens/workspace/keymap.ts',
);

function table(header, rows) {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function settingsTable(settings) {
  const rows = Object.entries(settings).map(([key, { takes, fallback, about }]) => {
    return [`\`${key}\``, takes, fallback === undefined ? '' : `\`${fallback}\``, about];
  });
  return table(['Key', 'Takes', 'Default', 'Meaning'], rows);
}

function commandsTable() {
  const sections = Object.entries(code.SCOPES).map(([scope, heading]) => {
    const own = code.commands().filter((command) => command.scope === scope);
    const rows = own.map((command) => [command.title, code.routesTo(command).join(' · '), `\`${command.id}\``]);
    return `### ${heading}\n\n${table(['Command', 'Keys', 'Name'], rows)}`;
  });
  return sections.join('\n\n');
}

function subcommandsTable(program) {
  const rowsOf = (command, before) => {
    const words = `${before} ${command.name()}`;
    if (command.commands.length) return command.commands.flatMap((inner) => rowsOf(inner, words));
    const operands = command.registeredArguments.map((operand) => {
      const name = `${operand.argChoices?.join('|') ?? operand.name().toUpperCase()}${operand.variadic ? '...' : ''}`;
      return operand.required ? name : `[${name}]`;
    });
    const own = [...command.options, ...(command.parent === program ? [] : command.parent.options)];
    const options = own.map((option) => `${asCode(option.flags)} ${meaningOf(option)}`);
    return [[asCode([words, ...operands].join(' ')), [command.description(), ...options].join('<br>')]];
  };
  const shown = program.commands.filter((command) => command.description());
  const rows = shown.flatMap((command) => rowsOf(command, 'oaw'));
  return table(['Command', 'Does'], rows);
}

function optionsTable({ options }) {
  const rows = options.map((option) => [asCode(option.flags), meaningOf(option)]);
  return table(['Option', 'Meaning'], rows);
}

function meaningOf({ description, argChoices }) {
  return argChoices ? `${description}: ${argChoices.map(asCode).join(', ')}` : description;
}

function asCode(text) {
  return `\`${text.replaceAll('|', '\\|')}\``;
}

function ownGraph() {
  const env = { ...process.env, OAW_DATA_DIR: '.cache/docs' };
  const drawing = execFileSync(process.execPath, ['bin/oaw.js', 'graph', 'run/loop.ts:runTurn', '--width', '100'], {
    env,
  });
  return fenced(drawing);
}

function fenced(text, language = '') {
  return `\`\`\`${language}\n${text}\`\`\``;
}

const isCheck = process.argv.includes('--check');
const SECTIONS = [
  ['docs/settings.md', 'settings', settingsTable(code.SETTINGS)],
  ['docs/settings.md', 'model-settings', settingsTable(code.MODEL_SETTINGS)],
  ['docs/settings.md', 'named-settings', settingsTable(code.NAMED_SETTINGS)],
  ['docs/command-line.md', 'subcommands', subcommandsTable(code.createProgram())],
  ['docs/command-line.md', 'options', optionsTable(code.createProgram())],
  ['docs/scripting.md', 'client', fenced(fs.readFileSync('examples/client.js'), 'js')],
  ['docs/keys.md', 'commands', commandsTable()],
  // A picture of the code need not follow every change to it.
  ...(isCheck ? [] : [['README.md', 'graph', ownGraph()]]),
];

for (const [file, name, content] of SECTIONS) {
  const page = fs.readFileSync(file, 'utf8');
  const section = new RegExp(`(<!-- generated: ${name} -->\\n)[^]*?(<!-- end -->)`);
  const written = page.replace(section, (_, start, end) => `${start}${content}\n${end}`);
  if (!isCheck) fs.writeFileSync(file, written);
  else if (written !== page) throw new Error(`${file} is out of date. Run: npm run docs`);
}
