// npm runs this after installing, and before packing. For a global install from Git it leaves out the build's tools.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

if (!fs.existsSync('node_modules/esbuild')) {
  const options = ['--include=dev', '--ignore-scripts', '--no-save', '--global=false', '--prefix', '.'];
  // It is meant for the global install, and npm refuses it in any other.
  delete process.env.npm_config_allow_scripts;
  execFileSync(process.execPath, [process.env.npm_execpath, 'install', ...options], { stdio: ['ignore', 2, 2] });
}
await import('./build.js');
