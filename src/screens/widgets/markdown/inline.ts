import type { MarkedToken, Token, Tokens } from 'marked';
import { type Line, span } from '../../terminal/line.ts';
import { combine, type Style, theme } from '../../terminal/theme.ts';
import { mathToUnicode } from './math.ts';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: '\xa0' };

export function inlineSpans(tokens: Token[], style: Style = ''): Line {
  return (tokens as MarkedToken[]).flatMap((token): Line => {
    if (/Math$/.test(token.type))
      return [span(mathToUnicode((token as Tokens.Generic).source), combine(style, theme.math))];
    switch (token.type) {
      case 'strong':
        // In talk about code, `__init__` is a name.
        if (/^__\w+__$/.test(token.raw)) return [span(token.raw, style)];
        return inlineSpans(token.tokens, combine(style, theme.strong));
      case 'em':
        return inlineSpans(token.tokens, combine(style, theme.emphasis));
      case 'del':
        return inlineSpans(token.tokens, combine(style, theme.struck));
      case 'codespan':
        return [span(token.text, combine(style, theme.code))];
      case 'link':
      case 'image': {
        // The address always shows, so that a link cannot pass for another.
        const address = token.href.endsWith(token.text) ? [] : [span(` (${token.href})`, theme.faint)];
        return [...inlineSpans(token.tokens, combine(style, theme.link)), ...address];
      }
      case 'br':
        return [span('\n')];
      case 'escape':
        return [span(token.text, style)];
      case 'text':
        if (token.tokens) return inlineSpans(token.tokens, style);
        return [
          span(
            token.raw.replace(/&(#?\w+);/g, (whole, name) => ENTITIES[name] ?? whole),
            style,
          ),
        ];
      default:
        return [span(/^<br\s*\/?>$/.test(token.raw) ? '\n' : token.raw, style)];
    }
  });
}
