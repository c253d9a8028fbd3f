// Reads a type from its text. The languages write types much alike, as do documentation comments.
import { chain, type Expr, either, FOREIGN, THIS } from './facts.ts';

const TOKEN =
  /'[a-z_]\w*(?![\w.'[])|@[\w.]+|(?:::|\\)?[\p{L}_$][\p{L}\d_$]*(?:(?:\.|::|\\)[\p{L}_$][\p{L}\d_$]*)*|[-=]>|[<>[\](),|+;:]/gu;
const NAME = /^(::|\\)?[\p{L}_$]/u;
const QUALIFIER =
  /^(['@].*|const|mut|dyn|impl|struct|union|enum|class|typename|volatile|final|readonly|ref|out|in|extends|super|unsigned|suspend)$/;
const PRIMITIVE =
  /^(void|null|None|nil|undefined|never|bool(ean)?|str(ing)?|bytes?|char|short|u?int\d*|long|float\d*|double|number|[iuf](\d+|size))$/;
const OWN_TYPE = /^(Self|self|static|this|\$this)$/;
const CLOSERS: Record<string, string> = { '<': '>', '[': ']', '(': ')' };
const MAX_TOKENS = 200;

export function parseType(text: string): Expr {
  if (/^\w+$/.test(text)) return named(text);
  const tokens: string[] = text.match(TOKEN) ?? [];
  return tokens.length > MAX_TOKENS ? null : new TypeParser(tokens.filter((token) => !QUALIFIER.test(token))).union();
}

function named(token: string): Expr {
  if (PRIMITIVE.test(token)) return FOREIGN;
  if (OWN_TYPE.test(token)) return THIS;
  const names = token.split(/\.|::|\\/);
  // Rust's paths may start from a module's place.
  if (names.length > 1 && /^(crate|super)$/.test(names[0] ?? ''))
    return chain(names.slice(1), ['module', names[0] ?? '']);
  return names[0] === '' ? ['global', names.slice(1).join('.')] : chain(names);
}

class TypeParser {
  private next = 0;

  constructor(private readonly tokens: string[]) {}

  union(): Expr {
    const parts = [this.single()];
    while (this.take('|') || this.take('+')) parts.push(this.single());
    return either(parts);
  }

  private single(): Expr {
    const token = this.tokens[this.next] ?? '';
    if (token === '(') return this.functionOrTuple();
    if (token === '[') {
      const items = this.list();
      // Go writes the brackets before the element.
      return this.startsType() ? ['list', [this.single()]] : ['tuple', items];
    }
    if (!NAME.test(token)) return null;
    this.next++;
    // A parameter's name.
    if (this.take(':')) return this.union();
    if (token === 'chan') return ['list', [this.single()]];
    if (/^Fn(Mut|Once)?$/.test(token)) return this.functionOrTuple();
    return this.suffixed(named(token));
  }

  private suffixed(base: Expr): Expr {
    let type = base;
    while (this.tokens[this.next] === '<' || this.tokens[this.next] === '[') {
      const args = this.list();
      if (type === 'map' && args.length === 1 && this.startsType()) return ['map', [...args, this.single()]];
      type = args.length ? ['subscript', type, args] : ['list', [type]];
    }
    return type;
  }

  private functionOrTuple(): Expr {
    const items = this.list();
    if (this.take('->') || this.take('=>')) return ['signature', items, this.union()];
    return items.length === 1 ? this.suffixed(items[0] ?? null) : ['tuple', items];
  }

  /** The types between an opening bracket and its partner. */
  private list(): Expr[] {
    const closer = CLOSERS[this.tokens[this.next++] ?? ''];
    const items: Expr[] = [];
    while (this.next < this.tokens.length && !this.take(closer)) {
      if (this.startsType()) items.push(this.union());
      else this.next++;
    }
    return items;
  }

  private startsType(): boolean {
    const token = this.tokens[this.next] ?? '';
    return token === '(' || token === '[' || NAME.test(token);
  }

  private take(token: string | undefined): boolean {
    if (this.tokens[this.next] !== token) return false;
    this.next++;
    return true;
  }
}
