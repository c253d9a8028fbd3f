// Runs the examples of the README and docs/, a page at a time, with the test's own servers in place of those named.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startIssuer } from '../support/issuer.js';
import { call, MODEL } from '../support/model-server.js';
import { OAW } from '../support/sandbox.js';
import { deadAddress, SHOP, setUp, until } from '../support/setup.js';

const PAGES = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...fs.readdirSync('docs').map((name) => `docs/${name}`)];
const textOf = (page) => fs.readFileSync(page, 'utf8');
const FILES = {
  ...SHOP,
  'src/cart.ts': 'export class Cart {\n  total() {\n    return retries();\n  }\n}\nfunction retries() {}\n',
  'src/agent/loop.ts': 'export function loop() {}\n',
  '../.ssh/work': 'a key',
};
const STEPS = '1. Edit src/cart.ts\n2. Edit check.js';

/** The workspace needs a terminal, and has tests of its own. */
function examplesIn(page) {
  const blocks = [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block);
  return blocks.flatMap((block) => block.split('\n')).filter((line) => /(^|\| |… )oaw [a-z-]/.test(line));
}

function reply({ messages }) {
  const said = JSON.stringify(messages.at(-1));
  if (said.includes('JSON')) return { text: '{"tested": true}' };
  if (said.includes('--verbose') && messages.length < 3) return call('submit_plan', { steps: STEPS.split('\n') });
  return { text: 'Done.' };
}

test.each(PAGES.filter((page) => examplesIn(page).length))('the examples of %s run', async (page) => {
  const { box, server } = await setUp(FILES);
  server.play(...Array(20).fill(reply));
  box.script('../bin/oaw', `exec ${process.execPath} ${OAW} "$@"`);
  box.commitAll();
  box.git('branch', 'next');
  for (const remote of ['git@github.com:you/shop.git', 'https://gitlab.com/you/shop.git'])
    box.git('config', '--global', '--add', `url.${box.project}.insteadOf`, remote);
  const issuer = await startIssuer();
  // Should an example name a host that is not replaced, it meets a proxy that is not there.
  const env = { PATH: `${box.root}/bin:${box.env.PATH}`, ALL_PROXY: await deadAddress(), GIT_SSH_COMMAND: 'false' };

  for (const example of examplesIn(page)) {
    const line = example
      .replace(/https:\/\/llm\.example\.com|http:\/\/127\.0\.0\.1:8080/, server.url)
      .replace('https://login.example.com', issuer.url)
      .replace(/--model NAME$/, `--model ${MODEL} -p Hello`)
      .replace('…', 'secret');
    const run = box.start([line], { command: ['sh', '-c'], env });
    if (line.includes('sign-in'))
      await issuer.decide(await until(() => /code is (\S+)\./.exec(run.stderr)?.[1]), 'yes');
    await run.finished;
    expect(run.code, `${example}\n${run.stderr}`).toBe(0);
  }
});

test.each(PAGES.filter((page) => page.endsWith('.md')))('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    (textOf(file).match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .replace(/^#+ |[^\w -]/g, '')
        .replaceAll(' ', '-')
        .toLowerCase(),
    );
  const links = [...textOf(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, target, anchor]) => {
    const file = target ? path.join(path.dirname(page), target) : page;
    return !fs.existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
