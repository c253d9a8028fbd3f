import { languageOf } from '../../syntax/languages.ts';
import type { Description } from '../facts/description.ts';
import { c } from './c.ts';
import { cSharp } from './c-sharp.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { kotlin } from './kotlin.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';
import { script } from './script.ts';

const BY_GRAMMAR: Record<string, Description> = {
  python,
  typescript: script,
  tsx: script,
  javascript: script,
  rust,
  go,
  java,
  c,
  cpp: c,
  'c-sharp': cSharp,
  kotlin,
  ruby,
  php,
};

export function descriptionOf(file: string): Description | undefined {
  return BY_GRAMMAR[languageOf(file)?.grammar ?? ''];
}
