import type { TokenizerExtension } from 'marked';

const DISPLAY = /^ {0,3}(?:\$\$([^$]{1,4000}?)\$\$|\\\[([\s\S]{1,4000}?)\\\])[ \t]*(?:\n|$)/;
/** The rules on spaces and digits keep prices such as "$5 or $6" out. */
const INLINE =
  /^(?:\$\$([^$]{1,1000}?)\$\$|\\\((.{1,1000}?)\\\)|\\\[(\s[\s\S]{1,1000}?\s)\\\]|\$(?![\s{(])([^$\n`]{1,300}?)(?<![\s\\])\$(?!\w))/;

function extension(name: string, level: 'block' | 'inline', pattern: RegExp): TokenizerExtension {
  return {
    name,
    level,
    start: level === 'inline' ? (source) => /\$|\\[([]/.exec(source)?.index : undefined,
    tokenizer(source) {
      const [raw, ...forms] = pattern.exec(source) ?? [];
      return raw ? { type: name, raw, source: forms.find(Boolean) } : undefined;
    },
  };
}

/** Recognises `$…$`, `$$…$$`, `\(…\)` and `\[…\]`. */
export const MATH_EXTENSIONS = [extension('displayMath', 'block', DISPLAY), extension('inlineMath', 'inline', INLINE)];
