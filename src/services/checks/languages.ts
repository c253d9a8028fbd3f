// The files that one kind of test runner or linter covers.
export const LANGUAGES = {
  javascript: /\.([cm]?[jt]sx?|vue|svelte)$/i,
  python: /\.pyi?$/i,
  go: /\.go$/i,
  rust: /\.rs$/i,
  jvm: /\.(java|kt|scala|groovy)$/i,
  dotnet: /\.(cs|fs|vb)$/i,
  ruby: /\.rb$/i,
  php: /\.php$/i,
};

export function languageOf(file: string): RegExp | undefined {
  return Object.values(LANGUAGES).find((language) => language.test(file));
}

/** Go's tools take folders, not files. */
export function goPackages(paths: string[]): string[] {
  const folders = paths.map((file) => `./${file.replace(/\/?[^/]*\.go$/, '')}`);
  return folders.length ? [...new Set(folders)] : ['./...'];
}
