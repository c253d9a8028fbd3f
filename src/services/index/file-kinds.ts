// What a file's path says about its part in a project.
import { languageOf } from '../syntax/languages.ts';

const TEST =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|testdata|e2e)\/|(^|\/)(test_[^/]*|conftest\.py|tests?\.\w+)$|[._-](test|spec)s?\.\w+$|[a-z](Tests?|Spec)\.\w+$/;
const EXAMPLE = /(^|\/)_?(examples?|samples?|demos?|bench(es|marks?)?|fixtures?|docs?_src)\//i;
const LEGACY = /(^|\/)_?(compat|legacy|deprecated|v1|third[_-]?party|vendor|_vendor)(\/|\.\w+$)|\.d\.[cm]?ts$|\.pyi$/i;
const DOCUMENT = /\.(md|mdx|markdown|rst|txt|adoc)$|(^|\/)README$/i;

const LANGUAGE_NAMES: Record<string, string> = {
  tsx: 'TypeScript',
  typescript: 'TypeScript',
  javascript: 'JavaScript',
  cpp: 'C++',
  'c-sharp': 'C#',
  php: 'PHP',
};

const FAMILIES: Record<string, string> = { TypeScript: 'JavaScript', Kotlin: 'Java', 'C++': 'C' };

export function isTest(file: string): boolean {
  return TEST.test(file);
}

/** Not one of the files that only set Python's tests up. */
export function holdsTests(file: string): boolean {
  return isTest(file) && !/conftest|__init__/.test(file);
}

/** Tests, examples and old or borrowed code, which a question is seldom about. */
export function isPeripheral(file: string): boolean {
  return TEST.test(file) || EXAMPLE.test(file) || LEGACY.test(file);
}

export function isDocument(file: string): boolean {
  return DOCUMENT.test(file);
}

/** Undefined for a file that is in none of the languages whose graph oaw knows. */
export function languageName(file: string): string | undefined {
  if (/\.h$/i.test(file)) return 'C';
  const grammar = languageOf(file)?.grammar;
  return grammar && (LANGUAGE_NAMES[grammar] ?? grammar.charAt(0).toUpperCase() + grammar.slice(1));
}

/** The same for languages whose code can call each other's. */
export function languageFamily(file: string): string | undefined {
  const name = languageName(file);
  return FAMILIES[name ?? ''] ?? name;
}
