import { Failure } from '../../../services/errors.ts';
import { placeOf, qualifiedName } from '../../../services/index/graph/names.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import { doubtLines } from '../../../services/index/understanding/wording.ts';
import { count } from '../../../services/text/wording.ts';
import { pick } from '../../widgets/picker.tsx';
import type { Handlers } from '../commands.ts';
import { findSymbol, symbolChoice } from '../finders.ts';
import type { Indexing } from '../index/indexing.ts';
import type { Host } from '../pane.ts';
import type { EditorPane } from './editor-pane.ts';
import type { FileTab } from './file-tab.ts';

const MAX_JUMPS = 100;
const WORD = /[\p{L}\p{N}\p{M}_$]+/gu;

/** Moves the editor along the code graph. */
export class Navigation {
  readonly handlers: Handlers<'code'> = {
    definition: () => this.goToDefinition(),
    callers: () => this.listCallers(),
    jumpBack: () => this.jumpBack(),
  };
  private readonly jumps: { name: string; line: number; offset: number }[] = [];

  constructor(
    private readonly editor: EditorPane,
    private readonly indexing: Indexing,
    private readonly host: Host,
  ) {}

  /** Opens a definition, highlighted; or with `line`, a use of `name` inside it. */
  async open(node: CodeNode, use?: { line: number; name: string }): Promise<void> {
    const from = this.editor.activeFile;
    if (from) this.jumps.push({ name: from.name, line: from.line, offset: from.code.editing.offsetInLine });
    if (this.jumps.length > MAX_JUMPS) this.jumps.shift();
    await this.editor.open(node.file);
    const tab = this.editor.activeFile;
    if (!tab || (node.kind === 'file' && !use)) return;
    const [first = 1, last = 1] = [use?.line ?? node.line, use?.line ?? node.end].map((line) =>
      tab.document.lineInBuffer(line),
    );
    tab.showCode();
    tab.code.spotlight(first, last, use?.name ?? node.name);
  }

  async jumpToSymbol(): Promise<void> {
    const node = await findSymbol(this.host.display, this.indexing, this.editor.activeFile?.name);
    if (node) await this.open(node);
  }

  private async goToDefinition(): Promise<void> {
    const { word, nodes, certain } = await this.underCursor(this.editor.fileTab());
    if (nodes.length === 0)
      throw new Failure(word ? `The index has no definition of ${word}.` : 'Put the cursor on a name first.');
    const title = certain ? `Definitions of ${word}` : `Definitions called ${word}, by name alone`;
    const node =
      certain && nodes.length === 1 ? nodes[0] : await pick(this.host.display, title, nodes.map(symbolChoice));
    if (node) await this.open(node);
  }

  /** Of the name under the cursor; or, where that is none that the index is sure of, of the function around it. */
  private async listCallers(): Promise<void> {
    const { index } = this.indexing;
    const tab = this.editor.fileTab();
    const { nodes, certain } = await this.underCursor(tab);
    const named = certain ? nodes.find(({ kind }) => kind !== 'file') : undefined;
    const node = named ?? (await index.ask('nodeAt', tab.name, tab.document.lineOnDisk(tab.line)));
    if (!node || node.kind === 'file') throw new Failure('Put the cursor on a name, or inside a function.');
    const callers = await index.ask('incoming', node, 'calls');
    const name = qualifiedName(node);
    if (callers.related.length === 0)
      throw new Failure([`No call of ${name} is known.`, ...doubtLines(callers)].join(' '));
    const choices = callers.related.map((one) => ({
      label: placeOf(one.node, one.line),
      detail: one.certain ? undefined : 'uncertain',
      value: one,
    }));
    const unresolved = callers.unresolved ? `, and ${callers.unresolved} unresolved` : '';
    const chosen = await pick(this.host.display, `${count(choices.length, 'call')} of ${name}${unresolved}`, choices);
    if (chosen) await this.open(chosen.node, { line: chosen.line, name: node.name });
  }

  private async jumpBack(): Promise<void> {
    const jump = this.jumps.pop();
    if (!jump) throw new Failure('There is no jump to take back.');
    await this.editor.open(jump.name, jump.line);
    const editing = this.editor.activeFile?.code.editing;
    editing?.select(Math.min(editing.line.to, editing.line.from + jump.offset));
  }

  private async underCursor(tab: FileTab) {
    const { line, offsetInLine } = tab.code.editing;
    const words = [...line.text.matchAll(WORD)];
    const [word = ''] =
      words.find(({ index, 0: text }) => index <= offsetInLine && offsetInLine <= index + text.length) ?? [];
    const spot = {
      file: tab.name,
      line: tab.document.lineOnDisk(line.number),
      word,
      words: words.map(([text]) => text),
    };
    const found = await this.host.display.holdingKeys(this.indexing.ready().ask('definitionsAt', spot));
    return { word, ...found };
  }
}
