// Reads a plan's steps from whatever a model or a user wrote, and writes them as text.
import { Failure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { isRecord } from '../../services/records.ts';
import { stripControls } from '../../services/text/safe-text.ts';
import { linesOf, oneLine } from '../../services/text/wording.ts';
import { existingFile } from '../context/mentions.ts';
import type { Step } from './plan.ts';

const MAX_STEPS = 50;
const MAX_TITLE = 1000;
const MAX_TEXT = 100_000;
const NUMBERED = /^( {0,3})(?:#+ )?\**(?:step )?\p{Nd}{1,3}[.):]\**\s+(.+)/iu;
const SHELL_BLOCK = /```(?:sh|bash|shell|console|powershell)\s*\n([\s\S]*?)```/g;
const FILE_LIKE = /[\p{L}\d_.@/-]+/gu;
const NEW_FILE =
  /\/[^/]+\.\w+$|.\.([cm]?[jt]sx?|py|go|rs|java|kt|c|h|cpp|cs|rb|php|md|txt|json|ya?ml|toml|css|html|sh|sql)$/;
const NOT_A_FILE = /^(node|next|vue|react|express)\.js$|^\/\//i;
const USUAL_COMMAND =
  /^((npm|npx|pnpm|yarn|bun|node|python3?|pip|uv|cargo|go|make|mvn|gradle|dotnet|git|ruff|tsc) |pytest\b|\.\/)/;
const PROHIBITION =
  /\b(do not|don['’]t|never|without) (touch|chang|edit|modif|delet|run)(e|y|ing|ying|ning)? (`[^`\n]*`|[^,.;\n]|\.(?=\S))*/gi;
const MARKS: Record<Step['status'], string> = { pending: '[ ]', started: '[>]', done: '[x]' };

/** Each of `given` is a step with its fields, or a sentence; one text may be the whole list. */
export function stepsFrom(given: unknown[], folder: ProjectFolder): Step[] {
  const listed = given.length === 1 && typeof given[0] === 'string' ? numberedSteps(given[0], folder) : [];
  const steps = listed.length
    ? listed
    : given.map((one) => (isRecord(one) ? fromFields(one, folder) : fromProse(String(one ?? ''), folder)));
  if (steps.length === 0 || steps.some(({ title }) => !title))
    throw new Failure('A plan needs steps, each with a title.');
  if (steps.length > MAX_STEPS) throw new Failure(`A plan can have ${MAX_STEPS} steps.`);
  return steps;
}

/** The items of a numbered list, each with the lines under it. */
export function numberedSteps(text: string, folder: ProjectFolder): Step[] {
  const items: string[] = [];
  let [isFenced, isOpen, indent, previous] = [false, false, 3, ''];
  for (const line of linesOf(text.slice(0, MAX_TEXT)).map(stripControls)) {
    const [, margin = '', start] = (!isFenced && NUMBERED.exec(line)) || [];
    if (start && margin.length <= indent) {
      items.push(start);
      [isOpen, indent] = [true, margin.length];
    } else {
      // A new paragraph at the margin is a closing remark.
      isOpen &&= isFenced || previous.trim() !== '' || !/^[^\s`*-]/.test(line);
      if (isOpen) items[items.length - 1] += `\n${line}`;
    }
    if (line.trim().startsWith('```')) isFenced = !isFenced;
    previous = line;
  }
  return items.slice(0, MAX_STEPS).map((item) => fromProse(item, folder));
}

export function stepLines(steps: Step[], withStatus = false): string[] {
  return steps.flatMap(({ title, files, commands, status }, index) => [
    `${withStatus ? `${MARKS[status]} ` : ''}${index + 1}. ${title}`,
    ...(files.length ? [`   Files: ${files.join(', ')}`] : []),
    ...commands.map((command) => `   Run: \`${command}\``),
  ]);
}

function fromFields(fields: Record<string, unknown>, folder: ProjectFolder): Step {
  const texts = (...names: string[]) =>
    names.flatMap((name) => [fields[name]].flat().filter((one) => typeof one === 'string' && one.trim()) as string[]);
  const title = texts('title', 'description', 'step', 'text', 'action', 'name').join(': ');
  if (!['files', 'file', 'path', 'commands', 'command'].some((name) => name in fields)) return fromProse(title, folder);
  return {
    title: oneLine(title, MAX_TITLE),
    files: [...new Set(texts('files', 'file', 'path').map((file) => folder.resolve(file.trim()).name))],
    commands: texts('commands', 'command').map((command) => command.trim()),
    status: fields.status === 'done' ? 'done' : 'pending',
  };
}

function fromProse(text: string, folder: ProjectFolder): Step {
  const blocks = [...text.matchAll(SHELL_BLOCK)].flatMap(([, block = '']) =>
    linesOf(block).map((line) => line.trim().replace(/^\$ /, '')),
  );
  const prose = text.replace(/```[\s\S]*?```/g, ' ');
  // What a step forbids must not be among what it may do unasked.
  const wanted = prose.replace(PROHIBITION, ' ');
  const spans = [...wanted.matchAll(/(\b(?:run|execute):? )?`([^`\n]+)`/gi)];
  const inline = spans.flatMap(([, verb, code = '']) =>
    USUAL_COMMAND.test(code) || (verb && code.includes(' ')) ? [code] : [],
  );
  // A file that a command names is run, not changed.
  const rest = inline.reduce((left, command) => left.replace(`\`${command}\``, ''), wanted);
  const words = (rest.match(FILE_LIKE) ?? [])
    .map((word) => word.replace(/\.+$/, ''))
    .filter((word) => word && !NOT_A_FILE.test(word));
  const files = words.flatMap(
    (word) => (NEW_FILE.test(word) ? folder.locate(word) : /[./]|file$/.test(word) && existingFile(word, folder)) || [],
  );
  return {
    title: oneLine(prose.replace(/^ *(Files|Run): .*/gm, '').replaceAll('**', ''), MAX_TITLE),
    files: [...new Set(files.map(({ name }) => name))],
    commands: [...new Set([...inline, ...blocks.filter((line) => line && !line.startsWith('#'))])],
    status: 'pending',
  };
}
