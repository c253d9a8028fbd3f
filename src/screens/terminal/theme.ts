/** SGR parameters, such as `1;31`. */
export type Style = string;

/** Styles by role. They use the terminal's own palette and background, so light and dark themes both work. */
export const theme = {
  plain: '',
  strong: '1',
  faint: '2',
  emphasis: '3',
  link: '4',
  struck: '9',
  selected: '7',
  accent: '36',
  heading: '1;36',
  success: '32',
  warning: '33',
  attention: '1;33',
  danger: '31',
  added: '32',
  removed: '31',
  changed: '33',
  found: '7;33',
  code: '36',
  math: '34',
  keyword: '35',
  string: '32',
  number: '33',
  name: '34',
  type: '36',
} as const satisfies Record<string, Style>;

export function combine(outer: Style, inner: Style): Style {
  return outer && inner ? `${outer};${inner}` : outer || inner;
}
