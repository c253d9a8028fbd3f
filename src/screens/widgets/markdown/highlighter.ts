// Loaded on first need. The build gives cli-highlight the bare core, on which these languages are registered.
import { highlight, supportsLanguage } from 'cli-highlight';
import hljs from 'highlight.js/lib/core';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import dart from 'highlight.js/lib/languages/dart';
import diff from 'highlight.js/lib/languages/diff';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import lua from 'highlight.js/lib/languages/lua';
import makefile from 'highlight.js/lib/languages/makefile';
import markdown from 'highlight.js/lib/languages/markdown';
import php from 'highlight.js/lib/languages/php';
import powershell from 'highlight.js/lib/languages/powershell';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import scala from 'highlight.js/lib/languages/scala';
import shell from 'highlight.js/lib/languages/shell';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { parseStyled } from '../../terminal/ansi.ts';
import type { Line } from '../../terminal/line.ts';
import { type Style, theme } from '../../terminal/theme.ts';

const LANGUAGES = {
  bash,
  c,
  cpp,
  csharp,
  css,
  dart,
  diff,
  dockerfile,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  lua,
  makefile,
  markdown,
  php,
  powershell,
  python,
  ruby,
  rust,
  scala,
  shell,
  sql,
  swift,
  typescript,
  xml,
  yaml,
};
for (const [name, language] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, language);

const TOKENS: [Style, string][] = [
  [theme.keyword, 'keyword literal meta tag'],
  [theme.string, 'string regexp addition'],
  [theme.number, 'number symbol'],
  [theme.name, 'title name section'],
  [theme.type, 'type built_in attr attribute'],
  [theme.faint, 'comment doctag'],
  [theme.removed, 'deletion'],
  [theme.plain, 'class function params subst'],
];

const THEME = Object.fromEntries(
  TOKENS.flatMap(([style, names]) => {
    const paint = (text: string) => (style ? `\x1b[${style}m${text}\x1b[0m` : text);
    return names.split(' ').map((name) => [name, paint]);
  }),
);

/** Undefined for a language that is not known. Guessing one is slow and often wrong. */
export function highlightCode(code: string, language: string): Line[] | undefined {
  if (!supportsLanguage(language)) return undefined;
  return parseStyled(highlight(code, { language, theme: THEME, ignoreIllegals: true }));
}
