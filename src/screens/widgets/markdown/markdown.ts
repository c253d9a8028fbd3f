import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { stripControls } from '../../../services/text/safe-text.ts';
import { isRightToLeft, wrapProse } from '../../terminal/bidi.ts';
import { indent, type Line, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import type { CodeColours } from './code-colours.ts';
import { inlineSpans } from './inline.ts';
import { MATH_EXTENSIONS } from './math-syntax.ts';
import { tableLines } from './table.ts';

/** Deeper nesting than fits is shown as it was written. */
const MIN_WIDTH = 8;
/** Inline markup takes quadratic time on very long paragraphs. */
const PLAIN_PARAGRAPH = /^[^\n]{10000}/m;

const parser = new Marked({ gfm: true, extensions: MATH_EXTENSIONS });

/** Draws a text that grows. Blocks that can no longer change are laid out once. */
export class MarkdownView {
  private settledSource = '';
  private settledLines: Line[] = [];

  constructor(
    readonly width: number,
    private readonly colours: CodeColours,
  ) {}

  lines(text: string): Line[] {
    const source = stripControls(text);
    if (!source.startsWith(this.settledSource)) {
      this.settledSource = '';
      this.settledLines = [];
    }
    const open = source.slice(this.settledSource.length);
    const tokens = tokensOf(open);
    // A block can still take in the one after it, as a list takes its next item, so the last two stay open.
    const blocks = tokens.filter((token) => token.type !== 'space');
    const settled = tokens.slice(0, Math.max(0, tokens.indexOf(blocks.at(-2) as Token)));
    const settledSource = settled.map((token) => token.raw).join('');
    if (!open.startsWith(settledSource)) return joined([this.settledLines, this.blocks(tokens, this.width)]);
    if (settled.length) {
      this.settledSource += settledSource;
      this.settledLines = joined([this.settledLines, this.blocks(settled, this.width)]);
    }
    return joined([this.settledLines, this.blocks(tokens.slice(settled.length), this.width)]);
  }

  private blocks(tokens: Token[], width: number, spaced = true): Line[] {
    const drawn = (tokens as MarkedToken[]).map((token) => this.block(token, width));
    return spaced ? joined(drawn) : drawn.flat();
  }

  private block(token: MarkedToken, width: number): Line[] {
    if (token.type === 'space' || token.type === 'checkbox') return [];
    if ((token as Token).type === 'displayMath') return indent(wrap(inlineSpans([token]), width - 2), span('  '));
    if (width < MIN_WIDTH) return wrap([span(token.raw.trimEnd())], width);
    switch (token.type) {
      case 'heading':
        return wrapProse(inlineSpans(token.tokens, token.depth <= 2 ? theme.heading : theme.strong), width);
      case 'paragraph':
      case 'text':
        return wrapProse(inlineSpans(token.tokens ?? [token]), width);
      case 'code': {
        const language = /^[\w#+-]*/.exec(token.lang ?? '')?.[0].toLowerCase() ?? '';
        const rows = this.colours.lines(token.text, language).flatMap((line) => wrap(line, width - 2, 'anywhere'));
        return indent(rows, span('  '));
      }
      case 'blockquote':
        return indent(this.blocks(token.tokens, width - 2), span('│ ', theme.faint), span('│ ', theme.faint));
      case 'list':
        return token.items.flatMap((item, index) => this.listItem(token, item, index, width));
      case 'table':
        return tableLines(token, width);
      case 'hr':
        return [[span('─'.repeat(width), theme.faint)]];
      default:
        return wrap([span(token.raw.trimEnd())], width);
    }
  }

  private listItem(list: Tokens.List, item: Tokens.ListItem, index: number, width: number): Line[] {
    const bullet = list.ordered ? `${Number(list.start) + index}. ` : '• ';
    const marker = bullet + (item.task && !list.loose ? `[${item.checked ? 'x' : ' '}] ` : '');
    const body = this.blocks(item.tokens, Math.max(2, width - marker.length), false);
    if (!isRightToLeft(item.text)) return indent(body.length ? body : [[]], span(marker, theme.accent));
    const mirrored = span(list.ordered ? ` .${Number(list.start) + index}` : ' •', theme.accent);
    return body.map((line, row) => (row === 0 ? [...line, mirrored] : line));
  }
}

function tokensOf(source: string): Token[] {
  const plain = [{ type: 'plain', raw: source }];
  try {
    return PLAIN_PARAGRAPH.test(source) ? plain : parser.lexer(source);
  } catch {
    // Nesting deep enough to overflow the stack.
    return plain;
  }
}

/** Blocks with a blank line between them. */
function joined(blocks: Line[][]): Line[] {
  return blocks.filter((block) => block.length).flatMap((block, index) => (index === 0 ? block : [[], ...block]));
}

export function codeBlocksOf(text: string): string[] {
  const blocks: string[] = [];
  parser.walkTokens(tokensOf(text), (token) => {
    if (token.type === 'code') blocks.push(token.text);
  });
  return blocks;
}

/** The words of a text, without its marks and its blocks of code. */
export function proseOf(text: string): string {
  const wordsOf = (token: Token): string => {
    if (token.type === 'code' || token.type === 'html') return '';
    if (token.type === 'list') return token.items.map(wordsOf).join('\n');
    if (token.type === 'table')
      return [token.header, ...token.rows].map((cells) => cells.map(wordsOf).join(', ')).join('\n');
    if ('tokens' in token && token.tokens) return token.tokens.map(wordsOf).join('');
    return 'text' in token ? token.text : '\n';
  };
  return tokensOf(text).map(wordsOf).join('\n').replace(/\n+/g, '\n').trim();
}
