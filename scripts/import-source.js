import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** What the commands load when they run is the whole program. */
const withoutActions = {
  name: 'without-actions',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && /src.app./.test(importer) ? { external: true } : null,
    );
  },
};

/** Gives the exports of some files under src/, for scripts and benchmarks. They find their assets as the build does. */
export async function importSource(...files) {
  const contents = files.map((file) => `export * from './src/${file}';`).join('\n');
  const outfile = path.resolve(`dist/code/source-${process.pid}.js`);
  const options = {
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    outfile,
    plugins: [withoutActions],
  };
  await build({ ...options, stdin: { contents, resolveDir: '.' } });
  return import(`${pathToFileURL(outfile)}?${files}`).finally(() => fs.rmSync(outfile));
}
