// Builds the newest message: the user's words, after the files that they attached and what oaw adds by itself.
import { Failure, messageOf } from '../../services/errors.ts';
import { isImage, readImage } from '../../services/files/image-file.ts';
import type { ProjectFolder, ProjectPath } from '../../services/files/project-folder.ts';
import { formatMatch } from '../../services/files/search.ts';
import { languageName } from '../../services/index/file-kinds.ts';
import type { Image } from '../../services/models/types.ts';
import { count, linesOf } from '../../services/text/wording.ts';
import type { AnswerShape } from '../answer-shape.ts';
import type { Emit, SkillEvent, UserEvent } from '../events.ts';
import { factsFor, HEADINGS, listed, newPreferences } from '../memory/recalled.ts';
import type { Assignment } from '../plan/planner.ts';
import type { Run } from '../run/run.ts';
import type { Task } from '../run/turn.ts';
import { askJudge } from '../skills/judge.ts';
import { Loadout } from '../skills/loadout.ts';
import type { Skill } from '../skills/skill.ts';
import { type FileView, viewFile, viewText } from '../tools/file-view.ts';
import { mcpLine } from '../tools/mcp-tools.ts';
import type { Workplace } from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import type { FileEdit, Place } from '../written/change.ts';
import type { ContextWindow } from './context-window.ts';
import type { Seen } from './history.ts';
import { existingFile, findMentions } from './mentions.ts';
import { retrieve } from './retrieval.ts';
import { routeOf } from './router.ts';
import { Share } from './share.ts';

/** Something that goes before the user's words. */
interface Addition {
  text: string;
  /** How the chat names it. */
  label?: string;
  seen?: Seen;
  image?: Image;
  /** The user attached or selected it. */
  isChosen?: boolean;
  /** The code that the user chose. */
  place?: Place;
}

/** The file in the editor, as it is there: perhaps unsaved. */
export interface EditorFile {
  name: string;
  text: string;
  isUnsaved?: boolean;
  selection?: { firstLine: number; lastLine: number; text: string };
}

export interface Request {
  text: string;
  /** The part of `text` that the user wrote, where the rest was piped in: an `@path` there attaches nothing. */
  typed?: string;
  editor?: EditorFile;
  images?: Image[];
  shape?: AnswerShape;
  assignment?: Assignment;
  edits?: FileEdit[];
}

type LineRange = { start_line?: number; end_line?: number };

const ATTACHMENT = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;
const MAX_ATTACHMENTS = 20;
/** So many attached files may each take a full share; more divide that room among them. */
const FULL_SHARES = 3;
/** The rest of a file's room is for its name, and for the error in measuring it line by line. */
const FOR_CONTENT = 0.85;
/** Above this, the editor's file goes as an outline. */
const WHOLE_FILE_CHARACTERS = 3000;

export interface MessageOptions {
  /** Tokens that oaw may add unasked. */
  autoContext: number;
  /** Whether the model is asked about doubtful skills. */
  skillJudge: boolean;
}

/** The skills' events follow the message's. */
export interface Composed {
  message: UserEvent;
  skills: SkillEvent[];
  task: Task;
}

export class UserMessages {
  private readonly folder: ProjectFolder;

  constructor(
    private readonly workplace: Workplace,
    private readonly toolbox: Toolbox,
    private readonly options: MessageOptions,
  ) {
    this.folder = workplace.folder;
  }

  /** A turn that oaw may drive finds its own code, so that is left for `task.supplement`. */
  async compose(given: Request, run: Run, mayBeDriven: boolean, signal: AbortSignal): Promise<Composed> {
    const { window, emit } = run;
    const { text, editor } = given;
    const skills = new Loadout(this.workplace.skills, window, text, given.typed ?? text);
    for (const warning of skills.warnings) emit({ type: 'notice', level: 'warning', text: warning });
    window.keptSkills = skills.kept;
    const attached = await this.attachments(skills.request, window, emit);
    if (editor && !attached.some(({ label }) => label === editor.name))
      attached.push(await this.openFile(editor, window));
    if (editor?.selection) attached.push(selected(editor.name, editor.selection, window.share()));
    const budget = new Share(Math.min(this.options.autoContext, window.share().tokens), window.share().measure);
    const request = skills.request.replace(ATTACHMENT, '');
    const facts = await this.facts(request, budget, window, emit);
    const recalled = listed(HEADINGS.facts, facts);
    const room = budget.tokens - budget.measure(recalled);
    const judge = (asked: string, among: Skill[]) => askJudge(run, asked, among, signal);
    if (budget.tokens > 0) await skills.pick(request, room, this.options.skillJudge ? judge : undefined, !mayBeDriven);
    const left = new Share(room - skills.spent, budget.measure);
    const hasHistory = window.history.entries.length > 0;
    const retrieved = async () => (left.tokens > 0 ? this.automatic(request, attached, left, window, hasHistory) : []);
    const named = mayBeDriven ? [] : await retrieved();
    const preferences = newPreferences(this.workplace.memory, window.prefix.preferences, window.history);
    const leading = [listed(HEADINGS.preferences, preferences), recalled, ...this.mcpNews(window), ...skills.texts];
    const additions = [...attached, ...named];
    const images = [...(given.images ?? []), ...attached.flatMap((one) => one.image ?? [])];
    if (given.images?.length && window.model.canSee === false)
      emit({ type: 'notice', level: 'warning', text: `${window.model.name} cannot see images.` });
    const texts = [...leading, ...additions.map((one) => one.text), given.shape?.instruction];
    const message: UserEvent = {
      type: 'user',
      text,
      sent: skills.sent,
      added: texts.filter(Boolean).join('\n\n') || undefined,
      attached: additions.flatMap((one) => one.label ?? []),
      images: images.length ? images : undefined,
      seen: attached.flatMap((one) => one.seen ?? []),
      facts: facts.length ? facts : undefined,
      routing: skills.scores,
    };
    const documents = attached.filter(({ isChosen, place }) => isChosen && !place).map((one) => one.text);
    const task: Task = {
      text: skills.sent ?? text,
      typed: given.typed,
      background: [...leading.slice(0, 2), ...skills.kept, ...skills.texts, ...documents].filter(Boolean).join('\n\n'),
      chosen: attached.flatMap(({ place }) => place ?? []),
      openFile: editor?.name,
      needsFreeLoop: images.length > 0 || skills.sent !== undefined || given.shape !== undefined,
      supplement: mayBeDriven ? async () => emitAdditions(await retrieved(), emit) : undefined,
      shape: given.shape,
      assignment: given.assignment,
      edits: given.edits,
    };
    return { message, skills: skills.events, task };
  }

  /** The prefix never changes, and a server may be slow to name its tools, so they go into a message. */
  private mcpNews({ history }: ContextWindow): string[] {
    const lines = this.workplace.mcp.all.map(mcpLine);
    return lines.filter((line) => !history.entries.some(({ content }) => content.includes(line)));
  }

  private facts(request: string, budget: Share, window: ContextWindow, emit: Emit): Promise<string[]> {
    return factsFor(request, this.workplace.memory, window.history, budget.part(FOR_CONTENT)).catch((error) => {
      emit({ type: 'notice', level: 'warning', text: `No fact was recalled. ${messageOf(error)}` });
      return [];
    });
  }

  private async attachments(typed: string, window: ContextWindow, emit: Emit): Promise<Addition[]> {
    const names = [...typed.matchAll(ATTACHMENT)].slice(0, MAX_ATTACHMENTS).map((match) => match[1] ?? match[2] ?? '');
    const found = names.flatMap((name) => this.named(name) ?? this.named(name.replace(/\W+$/, '')) ?? []);
    const files = new Map(found.map((one) => [one.label, one]));
    const share = window.share().part(Math.min(1, FULL_SHARES / files.size));
    const additions: Addition[] = [];
    for (const { file, lines, label } of files.values()) {
      try {
        const { start_line: line = 1, end_line: end = Infinity } = lines;
        const place = languageName(file.name) ? { file: file.name, line, end } : undefined;
        additions.push({ ...(await this.attachment(file, lines, share, window)), label, isChosen: true, place });
      } catch (error) {
        emit({ type: 'notice', level: 'warning', text: `${file.name} was not attached. ${messageOf(error)}` });
      }
    }
    return additions;
  }

  /** A file; or with `:12-30` after its name, some of its lines. */
  private named(written: string): { file: ProjectPath; lines: LineRange; label: string } | undefined {
    const whole = existingFile(written, this.folder);
    if (whole) return { file: whole, lines: {}, label: whole.name };
    const [, name = '', first, last] = /^(.+):([1-9]\d*)-([1-9]\d*)$/.exec(written) ?? [];
    const file = existingFile(name, this.folder);
    const lines = { start_line: Number(first), end_line: Number(last) };
    return file && { file, lines, label: `${file.name}:${first}-${last}` };
  }

  private async attachment(
    file: ProjectPath,
    lines: LineRange,
    share: Share,
    window: ContextWindow,
  ): Promise<Addition> {
    if (isImage(file.name)) {
      if (window.model.canSee === false) throw new Failure(`${window.model.name} cannot see images.`);
      return { text: '', image: readImage(file.real) };
    }
    const view = await this.view(file, share, lines);
    return { text: isKnown(view, window) ? '' : fenced(file, view), seen: view.seen };
  }

  private async openFile(file: EditorFile, window: ContextWindow): Promise<Addition> {
    const large = file.text.length > WHOLE_FILE_CHARACTERS;
    // A file with no outline gives its start instead.
    const share = window.share().part(large ? 0.5 : 1);
    const view = await viewText(file, large ? { mode: 'outline' } : {}, share);
    const text = fenced(file, view);
    const isSent = isKnown(view, window) || window.history.entries.some((entry) => entry.content.includes(text));
    const lead = `Open in the editor${file.isUnsaved ? ', with unsaved changes that the tools do not see' : ''}`;
    return {
      text: `${lead}: ${isSent ? file.name : text}`,
      label: file.name,
      seen: view.seen,
    };
  }

  /** What the request calls for, the most useful first. Nothing that the history holds is repeated. */
  private async automatic(
    request: string,
    attached: Addition[],
    budget: Share,
    window: ContextWindow,
    hasHistory: boolean,
  ): Promise<Addition[]> {
    const additions: Addition[] = [];
    let left = budget.tokens;
    const offer = (addition: Addition) => {
      const size = budget.measure(addition.text);
      if (size > left || window.history.entries.some((entry) => entry.content.includes(addition.text))) return;
      left -= size;
      additions.push(addition);
    };

    const { files, matches } = await findMentions(request, this.folder);
    if (matches.length)
      offer({ text: matches.map(formatMatch).join('\n'), label: count(matches.length, 'matching line') });
    for (const text of this.toolbox.hintsFor(request)) offer({ text });
    for (const file of files.filter(({ name }) => !attached.some(({ label }) => label === name))) {
      const view = await this.view(file, new Share(left * FOR_CONTENT, budget.measure)).catch(() => undefined);
      if (view && !isKnown(view, window)) offer({ text: fenced(file, view), label: file.name });
    }

    // A message that names its files, or comes with some, has said where to look.
    const route = routeOf(request, hasHistory);
    const isAimed = files.length > 0 || attached.some(({ isChosen }) => isChosen);
    if (route === 'nothing' || (route === 'code' && isAimed)) return additions;
    const isShown = (file: string) => attached.some(({ seen }) => seen?.file === file);
    const room = new Share(left * FOR_CONTENT, budget.measure);
    for (const found of await retrieve(route, request, { ...this.workplace, history: window.history, share: room })) {
      if (!isShown(found.file ?? '')) offer({ text: found.text, label: found.label });
    }
    return additions;
  }

  private async view(file: ProjectPath, share: Share, lines: LineRange = {}): Promise<FileView> {
    if (this.folder.isSecret(file)) throw new Failure('It may hold secrets; the agent can ask to read it.');
    return viewFile(file, lines, share);
  }
}

function emitAdditions(additions: Addition[], emit: Emit): void {
  const added = additions.map(({ text }) => text).join('\n\n');
  if (added) emit({ type: 'addition', added, attached: additions.flatMap(({ label }) => label ?? []) });
}

function isKnown({ seen }: FileView, window: ContextWindow): boolean {
  return seen !== undefined && window.history.knowledgeOf(seen.file, seen.hash, seen.last) === 'whole';
}

function selected(name: string, selection: NonNullable<EditorFile['selection']>, share: Share): Addition {
  const lines = linesOf(selection.text);
  const shown = share.take(lines);
  if (shown.length < lines.length) shown.push(`[and ${count(lines.length - shown.length, 'more line')}]`);
  const label = `${name}:${selection.firstLine}-${selection.lastLine}`;
  const place = { file: name, line: selection.firstLine, end: selection.lastLine };
  return { text: `Selected: ${fenced({ name: label }, { output: shown.join('\n') })}`, label, isChosen: true, place };
}

function fenced(file: { name: string }, view: FileView): string {
  return `${file.name}:\n\`\`\`\n${view.output}\n\`\`\``;
}
