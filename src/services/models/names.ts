export function isCloudName(model: string): boolean {
  return /[:-]cloud$/i.test(model);
}

/** Ollama lists `name` as `name:latest`. */
export function isSameModel(listed: string, name: string): boolean {
  return listed === name || listed === `${name}:latest`;
}

/** The size that a name or a label states, as in `qwen3:1.7b` or `494M`. A mixture's `8x7b` or `a3b` is only a part. */
export function parametersIn(label: string): number | undefined {
  const [, amount, unit = ''] = /(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i.exec(label) ?? [];
  // In a name, `1m` is the length of the window.
  const parameters = Number(amount) * (unit.toLowerCase() === 'b' ? 1e9 : 1e6);
  return parameters >= 5e7 ? parameters : undefined;
}
