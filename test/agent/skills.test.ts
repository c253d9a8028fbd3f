import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLabelled } from '../../scripts/labelled.js';
import { SkillLibrary } from '../../src/agent/skills/library.ts';
import { MarkerFilter } from '../../src/agent/skills/marker.ts';
import { isPicked, route } from '../../src/agent/skills/routing.ts';
import { readSkillFile } from '../../src/agent/skills/skill-file.ts';
import { TriggerMatcher } from '../../src/agent/skills/triggers.ts';
import { Settings } from '../../src/services/settings/settings.ts';
import { scoreRouting } from '../bench/skills/score.js';
import { chunkings, holds } from '../support/seeded.js';
import { createSandbox } from '../support/setup.js';

function read(content) {
  return readSkillFile(createSandbox({ 'notes/SKILL.md': content }).path('notes/SKILL.md'));
}

const CLEAN =
  '---\nname: notes\ndescription: Write release notes\ntriggers: [release notes, یادداشت]\n---\nBe brief.\nVery.\n';

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['capitals', CLEAN.replace('name: notes', 'Name: Notes').replace('description', 'Description')],
  ['a blank line first', `\n${CLEAN}`],
  ['triggers with commas', CLEAN.replace(/\[(.*)\]/, '$1')],
  ['a folded description', CLEAN.replace('Write release notes', '>\n  Write release\n  notes')],
])('a skill saved with %s reads as a clean one', (_, content) => {
  expect(read(content)).toEqual({ text: read(CLEAN).text, faults: [] });
});

test.each([
  ['Just text\n', 1, 'front matter'],
  ['---\nname: notes\n---\nGo.', 1, 'needs a description'],
  ['---\nname: notes\ndescription: x\ntriggers: [a\n---\nGo.', 4, 'not valid YAML'],
  ['---\nname: ../up\ndescription: x\n---\nGo.', 2, 'is no name'],
  ['---\nname: notes\ndescription: x\ndisable-model-invocation: maybe\n---\nGo.', 4, 'true or false'],
  ['---\nname: notes\ndescription: x\ntriggers:\n  a: b\n---\nGo.', 4, 'list of phrases'],
  ['---\nname: notes\ndescription: x\n---\n', 4, 'no instructions'],
  [`${CLEAN}${'x'.repeat(200_000)}`, 1, 'over the limit'],
  [Buffer.from([0, 1, 2]), 1, 'binary'],
])('a broken skill gives its line and the cause: %#', (content, line, message) => {
  const { text, faults } = read(content);
  expect(text).toBeUndefined();
  expect(faults).toMatchObject([{ level: 'error', line, message: expect.stringContaining(message) }]);
});

test.each(['when_to_use: Use when: asked', 'globs: **/*.ts', 'allowed-tools: *', 'summary: Use when: asked\n  twice'])(
  'a field of another agent does no harm: %j',
  (field) => {
    expect(read(CLEAN.replace('triggers', `${field}\ntriggers`)).text).toEqual(read(CLEAN).text);
  },
);

test('a colon in an unquoted description is only a warning', () => {
  const { text, faults } = read(CLEAN.replace('Write release notes', 'Use when: asked'));
  expect(text.description).toBe('Use when: asked');
  expect(faults).toMatchObject([{ level: 'warning', line: 3 }]);
});

test.each([
  ['release notes', 'Draft the Release Note for 2.0', true],
  ['release notes', 'release the notes', true],
  ['release notes', 'open releaseNotes.ts', false],
  ['release notes', "don't write any, no release notes", false],
  ['hand off', 'a handoff, please', true],
  ['view', 'a review', false],
  ['.net', 'compute the net price', false],
  ['.net|dotnet', 'build the dotnet app', true],
  ['.env', 'load .env.local', true],
  ['*.sql', 'see db/schema.sql', true],
  ['package.json', 'see web/package.json', true],
  ['package.json', 'see my-package.json', false],
  ['部署', '请帮我部署这个服务', true],
  ['배포', '서버를 배포해 주세요', true],
  ['دیپلوی|deploy', 'please deploy it', true],
  ['deploy * staging|prod', 'deploying this branch to production', true],
  ['^review', 'Could you please review it', true],
  ['^review', 'add a review form', false],
  ['اشکال‌زدایی', 'لطفا اشكال زدايي کن', true],
  ['اشکال زدایی', 'اشکالزدایی کن', true],
  ['خطای 404', 'خطای ۴۰۴ داریم', true],
  ['خطای ۴۰۴', 'خطای 500 داریم', false],
  ['تست‌ها', 'تستها را ببین', true],
  ['کار نمی کند', 'دکمه کار نمی‌کند', true],
])('the trigger %s in "%s": %s', (trigger, request, matches) => {
  expect(new TriggerMatcher(request).match(trigger) !== undefined).toBe(matches);
});

test('the marker is taken out however the reply is split, and nothing else is', () => {
  const reply = 'See a[0], [a link](x) and [applied: other].\n\n[[Applied: debug]]';
  holds(
    fc.property(chunkings(reply), (chunks) => {
      const filter = new MarkerFilter(['debug']);
      const shown = chunks.map((chunk) => filter.feed(chunk)).join('') + filter.finish();
      expect(shown.trimEnd()).toBe('See a[0], [a link](x) and [applied: other].');
      expect([...filter.applied]).toEqual(['debug']);
    }),
  );
});

test('the built-in skills have no fault, and held-out requests reach them', async () => {
  const box = createSandbox({});
  const folders = { config: box.data, data: box.data, cache: box.data };
  const { skills, faults } = new SkillLibrary(box.project, box.data, new Settings(folders)).load();
  const builtIn = skills.filter(({ source }) => source === 'built-in');
  expect(faults.filter(({ file }) => file.includes('assets'))).toEqual([]);
  const requests = readLabelled('test/bench/skills/held-out.txt');
  const scores = await Promise.all(requests.map(([, text]) => route(text, builtIn)));
  const picks = scores.map((some) => some.filter(isPicked).map(({ name }) => name));
  const { precision, recall } = scoreRouting(requests, picks);
  expect(precision).toBeGreaterThanOrEqual(0.9);
  expect(recall).toBeGreaterThanOrEqual(0.8);
});

test.each(['**[applied: debug]**', '`[applied: debug]`', '[Applied: `debug`]', '[applied: /debug, other]'])(
  'the marker is known as %s, however it is split',
  (marker) => {
    holds(
      fc.property(chunkings(`**Done.** ${marker}`), (chunks) => {
        const filter = new MarkerFilter(['debug']);
        const shown = chunks.map((chunk) => filter.feed(chunk)).join('') + filter.finish();
        expect([shown, ...filter.applied]).toEqual(['**Done.**', 'debug']);
      }),
    );
  },
);

test.each([
  ["don't edit any files and review the diff", ['review']],
  ['do not write a commit message', []],
  ["rename x but don't review the code", []],
  ["don't refactor it, just write the commit message", ['commit-message']],
  ["don't know why the app crashes with a stack trace", ['debug']],
])('%j picks %j', async (request, names) => {
  const { project, data } = createSandbox();
  const { skills } = new SkillLibrary(project, data, new Settings({ config: data, data, cache: data })).load();
  const builtIn = skills.filter(({ source }) => source === 'built-in');
  expect((await route(request, builtIn)).filter(isPicked).map(({ name }) => name)).toEqual(names);
});
