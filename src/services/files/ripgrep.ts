import { createRequire } from 'node:module';

/** As @vscode/ripgrep finds it. Loading that, an ES module, would take longer than most searches. */
export function ripgrepPath(): string {
  const fromPackage = createRequire(createRequire(import.meta.url).resolve('@vscode/ripgrep'));
  const { platform, arch } = process;
  return fromPackage.resolve(`@vscode/ripgrep-${platform}-${arch}/bin/rg${platform === 'win32' ? '.exe' : ''}`);
}
