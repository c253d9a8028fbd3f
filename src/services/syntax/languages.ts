import path from 'node:path';

export interface Language {
  grammar: string;
  /** Node types that an outline lists. */
  definitions: string[];
}

/** Past this, parsing takes longer than its answer is worth. */
export const MAX_PARSE_CHARACTERS = 2_000_000;

const SCRIPT = `function_declaration generator_function_declaration class_declaration method_definition
  variable_declarator assignment_expression field_definition pair`;
const TYPESCRIPT = `${SCRIPT} abstract_class_declaration interface_declaration type_alias_declaration enum_declaration
  internal_module function_signature method_signature abstract_method_signature public_field_definition`;
const C = 'function_definition struct_specifier enum_specifier union_specifier type_definition declaration';
const TYPES = 'class_declaration interface_declaration enum_declaration method_declaration';

const LANGUAGES: [grammar: string, extensions: string, definitions: string][] = [
  ['python', 'py pyi', 'function_definition class_definition'],
  ['typescript', 'ts mts cts', TYPESCRIPT],
  ['tsx', 'tsx', TYPESCRIPT],
  ['javascript', 'js mjs cjs jsx', SCRIPT],
  [
    'rust',
    'rs',
    `function_item function_signature_item struct_item enum_item trait_item impl_item mod_item type_item const_item
     static_item macro_definition`,
  ],
  ['go', 'go', 'function_declaration method_declaration type_spec'],
  ['java', 'java', `${TYPES} record_declaration constructor_declaration annotation_type_declaration`],
  ['c', 'c', C],
  // A .h file may be either language, and the C++ grammar reads both.
  ['cpp', 'h cc cpp cxx hh hpp hxx', `${C} class_specifier namespace_definition field_declaration`],
  [
    'c-sharp',
    'cs',
    `${TYPES} namespace_declaration struct_declaration record_declaration constructor_declaration property_declaration`,
  ],
  ['kotlin', 'kt kts', 'class_declaration object_declaration companion_object function_declaration type_alias'],
  ['ruby', 'rb rake', 'module class method singleton_method'],
  ['php', 'php', `${TYPES} function_definition trait_declaration`],
];

export function languageOf(file: string): Language | undefined {
  const extension = path.extname(file).slice(1).toLowerCase();
  const found = LANGUAGES.find(([, extensions]) => extensions.split(' ').includes(extension));
  return found && { grammar: found[0], definitions: found[2].split(/\s+/) };
}
