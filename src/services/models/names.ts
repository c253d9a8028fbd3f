export function isCloudName(model: string): boolean {
  return /[:-]cloud$/i.test(model);
}

/** Ollama lists `name` as `name:latest`. */
export function isSameModel(listed: string, name: string): boolean {
  return listed === name || listed === `${name}:latest`;
}
