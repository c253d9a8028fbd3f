/** SQLite keeps no checksums, so damage inside a row shows only when the row is read. */
export function parseStored<Value>(json: string): Value {
  try {
    return JSON.parse(json);
  } catch {
    throw Object.assign(new Error('A stored row is damaged.'), { code: 'SQLITE_CORRUPT' });
  }
}
