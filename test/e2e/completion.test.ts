import { expect, test } from 'vitest';
import { isInstalled } from '../support/programs.js';
import { OAW } from '../support/sandbox.js';
import { createSandbox, openScreen } from '../support/setup.js';

function withOawOnPath() {
  const box = createSandbox({ 'unique-folder/a.txt': '' });
  box.script('../bin/oaw', `exec ${process.execPath} ${OAW} "$@"`);
  Object.assign(box.env, { PATH: `${box.root}/bin:${box.env.PATH}`, DOTNET_ROOT: process.env.DOTNET_ROOT });
  return box;
}

const CASES = [
  ['oaw ski', 'skills'],
  ['oaw -C . skills set debug pi', 'pinned'],
  ['oaw --permission-mode acc', 'acceptEdits'],
  ['oaw config get maxS', 'maxSteps'],
  ['oaw projects remove --y', '--yes'],
  ['oaw uniq', 'unique-folder'],
];

test.for([
  ['bash', ['--norc'], 'source <(oaw completion bash)'],
  ['zsh', ['-f'], 'autoload compinit; compinit -u; source <(oaw completion zsh)'],
])('%s completes on Tab', async ([shell, args, setup], { skip }) => {
  skip(!isInstalled(shell));
  const screen = await openScreen(withOawOnPath(), args, { command: [shell], ready: /[$#%] / });
  await screen.press(`${setup}; echo set''up\r`);
  await screen.see('setup');
  for (const [typed, completed] of CASES) {
    await screen.press(`\x15${typed}\t`);
    await screen.see(typed.replace(/\S+$/, completed));
  }
});

test.for([
  ['fish', ['-c'], (line) => `complete -C '${line}'`, 'oaw completion fish | source'],
  [
    'pwsh',
    ['-NoProfile', '-Command'],
    (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`,
    'oaw completion powershell | Out-String | Invoke-Expression',
  ],
])('%s completes', async ([shell, args, ask, setup], { skip }) => {
  skip(!isInstalled(shell));
  const script = [setup, ...[...CASES, ['oaw auth ']].map(([typed]) => ask(typed))].join('; ');
  const { stdout } = await withOawOnPath().run([script], { command: [shell, ...args] });
  const words = [...CASES.map(([, completed]) => completed), 'sign-in'];
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(words.map((word) => expect.stringContaining(word))));
});
