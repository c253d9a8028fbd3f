/** A random id of lower-case letters and digits. Ids name things and guard nothing. */
export function randomId(length: number): string {
  return Array.from({ length }, () => Math.floor(Math.random() * 36).toString(36)).join('');
}
