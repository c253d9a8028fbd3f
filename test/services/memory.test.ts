import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Memory } from '../../src/services/memory/memory.ts';
import { Shelf } from '../../src/services/memory/shelf.ts';
import { Settings } from '../../src/services/settings/settings.ts';
import { openDatabase } from '../../src/services/store/database.ts';
import { ProjectRegistry } from '../../src/services/store/projects.ts';
import { holds } from '../support/seeded.js';
import { createSandbox } from '../support/setup.js';

const day = (number) => Date.UTC(2026, 0, number);

function memoryOf(...texts) {
  const box = createSandbox({});
  const database = openDatabase(box.data);
  onTestFinished(() => database.close());
  const folders = { data: box.data, config: box.data, cache: box.data };
  const project = new ProjectRegistry(database).register(box.project);
  const home = { ...project, database, folders, settings: new Settings(folders, project.id) };
  const memory = new Memory(home, new Shelf(database, project.id), undefined);
  const add = (text, more) => memory.facts.add({ text, source: 'user', ...more });
  for (const text of texts) add(text);
  return {
    memory,
    add,
    held: (moment) => memory.shelf.current('fact', -1, moment).map(({ text }) => text),
    find: (query, moment) => memory.lookUp(query, moment).map(({ row }) => row.text),
  };
}

describe('a new value', () => {
  test.each([
    ['The API listens on port 80', 'The API listens on port 8080.'],
    ['The database is MySQL', 'The database is PostgreSQL'],
    ['AuthService is owned by Ana', 'auth_service is owned by Ben'],
    ['We use Jest for unit tests', 'We now use vitest for unit tests'],
    ['The cache timeout is 30 seconds', 'The cache timeout is 5 minutes'],
    ['Logs are stored in S3', 'Logs are stored in Loki'],
    ['We use npm', 'We switched from npm to pnpm'],
    ['The worker uses RabbitMQ', 'The worker no longer uses RabbitMQ'],
    ['The wiki is hosted on Heroku', 'The wiki moved to Render'],
    ['The Postgres version is 15', 'The postgresql version is 16'],
    ['پورت سرور ۸۰۸۰ است', 'پورت سرور 9090 است'],
  ])('replaces "%s" with "%s"', (earlier, later) => {
    expect(memoryOf(earlier, later).held()).toEqual([later]);
  });

  test.each([
    ['We use Postgres', 'We use Redis'],
    ['The API is slow', 'The API is public'],
    ['The API listens on port 80', 'The API also listens on port 443'],
    ['The API listens on port 80', 'The admin listens on port 81'],
    ['The API runs on port 80', 'The API runs on Node 20'],
    ['The staging port is 80', 'The production port is 81'],
    ['The port is 80 in staging', 'The port is 81 in production'],
    ['Billing depends on Stripe', 'Billing depends on Redis'],
    ['Ana owns Billing', 'Ana owns Search'],
    ['Ana maintains the Android app', 'Ana maintains the Windows app'],
    ['The importer writes to Kafka', 'The importer writes to S3'],
    ['The app runs on Linux', 'The app runs on Windows'],
    ['The library supports Node 20', 'The library supports Node 22'],
    ['The API returns 404', 'The API returns 500'],
    ['Test 1 is flaky', 'Test 2 is flaky'],
    ['The database is Postgres', 'The database is encrypted'],
    ['The database is Postgres', 'The database is not MySQL'],
    ['The server is written in Go', 'The server is kept in Berlin'],
    ['Keep the count < 5', 'Keep the count > 5'],
    ['Ana is a C++ developer', 'Ana is a C# developer'],
    ['We use Redis for caching', 'We use Memcached for sessions'],
    ['We use npm for packages and Docker for images', 'We switched from npm to pnpm'],
  ])('leaves "%s" beside "%s"', (earlier, later) => {
    expect(memoryOf(earlier, later).held()).toEqual([later, earlier]);
  });

  test('is found by the old one, and a question about the past gets both', () => {
    const { add, find } = memoryOf();
    add('The database is MySQL', { since: day(1) });
    add('The database is PostgreSQL');
    expect(find('write a MySQL query')).toEqual(['The database is PostgreSQL']);
    expect(find('which database did we have previously?')).toContain('The database is MySQL');
  });

  test('gives way to the old one when it is taken back, but not when it is removed', () => {
    const { memory, add, held } = memoryOf('The port is 80');
    memory.facts.takeBack(add('The port is 81').fact.id);
    expect(held()).toEqual(['The port is 80']);
    memory.facts.remove(add('The port is 82').fact.id);
    expect(held()).toEqual([]);
  });

  test('holds from when it began, by what was known when, in whatever order it was told', () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const days = fc.integer({ min: 1, max: 20 });
    const { memory, add, held } = memoryOf();
    return holds(
      fc.property(fc.array(days, { minLength: 1, maxLength: 6 }), days, days, (starts, at, known) => {
        const told = starts.map((since, order) => ({ since, order, learnt: 21 + order, text: `The port is ${order}` }));
        for (const { since, learnt, text } of told) {
          vi.setSystemTime(day(learnt));
          add(text, { since: day(since) });
        }
        const possible = told.filter(({ since, learnt }) => since <= at && learnt <= 20 + known);
        const expected = possible.sort((a, b) => a.since - b.since || a.order - b.order).slice(-1);
        expect(held({ at: day(at), known: day(20 + known) })).toEqual(expected.map(({ text }) => text));
        memory.facts.remove(memory.shelf.current('fact')[0].id);
      }),
      60,
    );
  });
});

describe('recall', () => {
  test.each([
    ['Deployments go through staging', 'how do we deploy'],
    ['We deploy on Mondays', 'when was it deployed'],
    ['Orders live in Postgres', 'postgresql'],
    ['AuthService signs the tokens', 'auth_service'],
    ['auth_service signs the tokens', 'the auth service'],
    ['The site is built with Node.js', 'nodejs'],
    ['Le café est fermé', 'CAFE'],
    ['数据库每晚备份', '备份'],
    ['کتابخانه‌ها به‌روز می‌شوند', 'كتابخانه'],
    ['پایگاه‌داده روی پورت ۵۴۳۲ کار می‌کند', '5432'],
    ['پایگاه‌داده کند است', 'پايگاه داده'],
    ['سرور هر شب می‌خوابد', 'ميخوابد'],
  ])('finds "%s" by "%s"', (fact, query) => {
    expect(memoryOf('Lunch is at noon', fact).find(query)).toEqual([fact]);
  });

  test('follows the graph over several hops, and no further than it is joined', () => {
    const chain = ['Checkout calls PayGate', 'pay_gate is maintained by Noor', 'Noor works from Lisbon'];
    expect(memoryOf(...chain, 'Search is maintained by Kim').find('checkout')).toEqual(chain);
  });

  test('learns an alias, for finding and for replacing', () => {
    const { find, held } = memoryOf(
      'Zeus listens on port 80',
      'Zeus is also called Bigbox',
      'Bigbox listens on port 81',
    );
    expect(held()).not.toContain('Zeus listens on port 80');
    expect(find('zeus')).toContain('Bigbox listens on port 81');
  });

  test('prefers what was learnt in the period that a question names', () => {
    vi.useFakeTimers({ toFake: ['Date'], now: day(1) });
    onTestFinished(() => vi.useRealTimers());
    const { add, find } = memoryOf('The importer skips blank rows');
    vi.setSystemTime(day(60));
    add('The importer skips comments');
    expect(find('importer')[0]).toBe('The importer skips comments');
    expect(find('importer 2 months ago')[0]).toBe('The importer skips blank rows');
  });

  test('takes any text as a fact or a question', () => {
    const { add, find } = memoryOf();
    return holds(
      fc.property(fc.string({ unit: 'binary', maxLength: 60 }), (text) => {
        add(`Zebra ${text}`);
        expect(find(`zebra " OR * ${text}`).length).toBeGreaterThan(0);
      }),
      100,
    );
  });
});
