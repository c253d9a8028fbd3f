// What a definition may be called. The grammars take most keywords as names too, so they cannot be asked.
import { Failure } from '../../../services/errors.ts';
import { languageFamily, languageName } from '../../../services/index/file-kinds.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';

const EVERYWHERE = 'if else for return break';
const C = `auto case char const continue default do double enum extern float goto inline int long register short signed
  sizeof static struct switch typedef union unsigned void volatile while`;
const CLASSES = 'catch class false new private protected public this throw true try';
const SCRIPT = `${CLASSES} await case const continue debugger default delete do enum export extends finally function
  import in instanceof let null static super switch typeof var void while with yield`;

const KEYWORDS: Record<string, string> = {
  Python: `False None True and as assert async await class continue def del elif except finally from global import in is
    lambda nonlocal not or pass raise try while with yield`,
  JavaScript: SCRIPT,
  TypeScript: SCRIPT,
  Go: 'case chan const continue default defer fallthrough func go goto import interface map package range select struct switch type var',
  Rust: `as async await const continue crate dyn enum extern false fn impl in let loop match mod move mut pub ref self Self
    static struct super trait true type unsafe use where while`,
  Java: `${CLASSES} abstract assert boolean byte case char const continue default do double enum extends final finally float
    goto implements import instanceof int interface long native null package short static super switch synchronized throws
    transient void volatile while`,
  C,
  'C++': `${C} ${CLASSES} bool constexpr delete explicit friend mutable namespace nullptr operator template typename using virtual`,
  'C#': `${CLASSES} abstract as base bool byte case char checked const continue decimal default delegate do double enum event
    finally fixed float foreach goto in int interface internal is lock long namespace null object operator out override
    params readonly ref sealed short static string struct switch typeof using virtual void while`,
  Kotlin:
    'as class continue do false fun in interface is null object package super this throw true try typealias typeof val var when while',
  Ruby: `alias and begin case class def do elsif end ensure false in module next nil not or redo rescue retry self super then
    true undef unless until when while yield`,
  PHP: `${CLASSES} abstract and array as case clone const continue default do echo empty eval exit extends final finally fn
    foreach function global include instanceof interface isset list match namespace or print require static switch trait
    unset use var while yield`,
};

const WORD = /^[\p{L}_][\p{L}\p{M}\d_]*$/u;
const SPELLINGS: Record<string, RegExp> = {
  JavaScript: /^#?[\p{L}_$][\p{L}\p{M}\d_$]*$/u,
  Ruby: /^[\p{L}_][\p{L}\p{M}\d_]*[?!]?$/u,
};
const CALLED_BY_THE_LANGUAGE = /^(__\w+__|__construct|constructor|initialize)$/;

export function checkName(newName: string, { name, file, owner }: CodeNode): void {
  const [language = '', family = ''] = [languageName(file), languageFamily(file)];
  if (newName === name) throw new Failure(`It is already called ${name}.`);
  if (owner && CALLED_BY_THE_LANGUAGE.test(name))
    throw new Failure(`${language} calls ${name} by that name. To rename its class, give ${owner} as the target.`);
  const takesKeywords = owner && (family === 'JavaScript' || family === 'PHP');
  const isKeyword = !takesKeywords && `${EVERYWHERE} ${KEYWORDS[language]}`.split(/\s+/).includes(newName);
  if (isKeyword || !(SPELLINGS[family] ?? WORD).test(newName))
    throw new Failure(`"${newName}" is not a valid name in ${language}. Give the new name alone.`);
}
