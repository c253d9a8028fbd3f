// The scripts of a package.json, and the programs that a Node project has installed.
import { findCommand } from '../processes/find-program.ts';
import { packageScripts } from '../trust/content.ts';
import type { PackageFolder } from './package-folder.ts';
import { type Spellings, withArguments } from './spellings.ts';

const LOCKS = { pnpm: /^pnpm-(lock|workspace)\.yaml$/, yarn: /^yarn\.lock$/, bun: /^bun\.lockb?$/ };
const TAKES_FILES = /^(jest|vitest( run| watch)?|mocha|ava|tap|(node|tsx) --test|bun test|react-scripts test)$/;

export function scriptOf(here: PackageFolder, name: string): string | undefined {
  const script = packageScripts(here.absolute)[name];
  return typeof script === 'string' && !script.includes('no test specified') ? script : undefined;
}

function managerOf(here: PackageFolder): string {
  const named = here.upwards.flatMap((one) => [
    /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(one.text('package.json'))?.[1],
    ...Object.entries(LOCKS).map(([manager, lock]) => one.has(lock) && manager),
    one.has(/^package-lock\.json$/) && 'npm',
  ]);
  return named.find((manager) => manager && findCommand(manager, true)) || 'npm';
}

export function runScript(here: PackageFolder, name: string, args: string[] = []): Spellings {
  if (scriptOf(here, name) === undefined) return [];
  const manager = managerOf(here);
  const short = name === 'test' && manager !== 'bun' ? [[manager, name]] : [];
  return withArguments(
    [...short, [manager, 'run', name]],
    ...(args.length && manager === 'npm' ? ['--'] : []),
    ...args,
  );
}

/** Whether files added to a script are all that it runs: it is one runner with nothing but options. */
export function takesFiles(script: string): boolean {
  const words = script.trim().split(/\s+/);
  const command = words.filter((word) => word === '--test' || !/^(-|\w+=|cross-env$|c8$|nyc$)/.test(word));
  return !/[&|;<>`$]/.test(script) && TAKES_FILES.test(command.join(' '));
}

/** The variable CI ends only the watching that a script did not ask for. */
export function optionsToEnd(script: string): string[] {
  const last = script.split(/[&|;]/).at(-1) ?? '';
  if (/\bvitest\b/.test(last)) return /\s(watch|dev|--watch|-w)(\s|$)/.test(last) ? ['--run'] : [];
  const option = /\s(--watch(All)?)(\s|$)/.exec(last)?.[1];
  return option ? [`${option}=false`] : [];
}

/** Whether a script, or one that it calls, rewrites files or never ends. */
export function isUnfitToCheck(here: PackageFolder, name: string): boolean {
  const names = new Set([name]);
  for (const one of names) {
    const script = scriptOf(here, one);
    if (script === undefined) continue;
    if (/\s(--fix|--write|--apply|--watch|-w)\b/.test(script)) return true;
    for (const word of [`pre${one}`, `post${one}`, ...script.split(/[\s&|;"']+/)]) names.add(word);
  }
  return false;
}

export function nodeProgram(here: PackageFolder, name: string): Spellings {
  const own = here.nearest(`node_modules/.bin/${name}`);
  if (own) return [[own], ['npx', name]];
  const isPlugAndPlay = here.nearest('.pnp.cjs') && here.mentions('package.json', packageWith(name));
  return isPlugAndPlay ? [['yarn', 'run', name]] : [];
}

const packageWith = (program: string) => new RegExp(`["/]${program === 'tsc' ? 'typescript' : program}"\\s*:`);
