import { describe, expect, test } from 'vitest';
import { deferred } from '../support/deferred.js';
import { LIBRARY, manyFiles } from '../support/library.js';
import { MODEL, NEVER } from '../support/model-server.js';
import { openScreen, setUp, until, WIDE, workspace } from '../support/setup.js';

const EMBEDDER = { capabilities: ['embedding'], size: 6e8 };

async function withModels(names, files = LIBRARY) {
  const { server, box } = await setUp(files);
  for (const name of names) server.models[name] = { ...EMBEDDER };
  server.synonyms = [['penalty', 'days * 10'], ['Lends']];
  return { server, box, inputs: () => server.embeds.flatMap(({ input }) => input) };
}

describe('from the command line', () => {
  test('meaning finds what keywords cannot, with the preferred model and its prefixes', async () => {
    const { server, box, inputs } = await withModels(['nomic-embed-text:latest', 'embeddinggemma:latest']);
    expect(await box.json('search', 'penalty')).toEqual([]);
    const { chunks, vectors } = await box.json('index');
    expect([vectors, inputs().length]).toEqual([chunks, chunks]);
    expect(inputs()).toContainEqual(expect.stringMatching(/^title: src\/fees.ts lateFee \| text: \/\*\* Charges/));
    expect(inputs().join()).not.toContain('TOKEN');
    expect((await box.json('search', 'penalty'))[0].symbol).toBe('lateFee');
    const request = {
      model: 'embeddinggemma:latest',
      input: ['task: code retrieval | query: penalty'],
      options: { num_gpu: 0 },
    };
    expect(server.embeds.at(-1)).toMatchObject(request);
  });

  test('only new chunks are embedded, and a run that was killed goes on where it stopped', async () => {
    const { server, box, inputs } = await withModels(['nomic-embed-text:latest'], manyFiles(20));
    server.embedGate = () => server.embeds.length === 3 && NEVER;
    const run = box.start(['index']);
    await until(() => server.embeds.length === 3);
    run.child.kill('SIGKILL');
    await run.finished;
    const { chunks } = await box.json('index');
    expect(inputs().length).toBe(chunks + server.embeds[2].input.length);
    server.embeds = [];
    box.write('shared.ts', 'export function shared(now) {}\n');
    expect((await box.json('index')).vectors).toBe(chunks);
    expect(inputs()).toEqual(['search_document: shared.ts shared\nexport function shared(now) {}']);
  });

  test('a chunk that the model finds too long is shortened, and the others stay whole', async () => {
    const { server, box, inputs } = await withModels(['nomic-embed-text:latest']);
    server.longestEmbedded = 100;
    const { chunks, vectors } = await box.json('index');
    expect(vectors).toBe(chunks);
    const accepted = server.embeds.filter(({ input }) => input.every((text) => text.length <= 100));
    expect(accepted.flatMap(({ input }) => input)).toContainEqual(expect.stringContaining('to its members.'));
    expect(inputs().some((text) => text.length > 100)).toBe(true);
  });

  test("one model's vectors are never searched with another's", async () => {
    const { server, box } = await withModels(['nomic-embed-text:latest']);
    await box.run(['index']);
    server.models['nomic-embed-text:latest'].digest = 'newer';
    expect(await box.json('search', 'penalty')).toEqual([]);
    await box.run(['index']);
    expect(await box.json('search', 'penalty')).not.toEqual([]);
  });

  test('keywords answer alone when the model does not', async () => {
    const { server, box } = await withModels(['mine:latest']);
    const options = { env: { OLLAMA_EMBEDDING_MODEL: 'mine' } };
    expect((await box.run(['index'], options)).stdout).toMatch(/\d+ vectors/);
    server.embedGate = () => NEVER;
    expect((await box.run(['search', 'late fee'], options)).stdout).toMatch(/^src\/fees.ts/);
  });

  test('a server that holds one model at a time is not asked again', async () => {
    const { server, box } = await withModels(['embeddinggemma:latest']);
    server.loaded = [{ name: MODEL, size: 10, size_vram: 0 }];
    server.embedGate = () => server.loaded.splice(0);
    expect((await box.run(['index'])).stderr).toContain('unloaded another model');
    await box.run(['index']);
    expect(server.embeds.length).toBe(1);
  });

  test('an OpenAI-compatible endpoint is sent no code to embed', async () => {
    const { server, box } = await setUp(LIBRARY, 'openai');
    expect([(await box.run(['index'])).code, server.requests]).toEqual([0, []]);
  });
});

describe('on screen', () => {
  test('the model is offered once, and /embed pulls it in the background', async () => {
    const { server, box, screen } = await workspace(LIBRARY);
    await screen.see('/embed pulls');
    expect(await box.json('config', 'get', 'offerEmbedding')).toBe(false);
    const pull = deferred();
    server.pullGate = pull;
    await screen.send('/embed');
    await screen.see(/pulling embeddinggemma ▰▰▱/);
    server.play({ text: 'Still here.' });
    await screen.send('Hello');
    await screen.see('Still here.');
    pull.release();
    await until(() => server.embeds.length);
  });

  test('embedding pauses for a turn, and the message is embedded once', async () => {
    const { server, box, inputs } = await withModels(['embeddinggemma:latest'], { ...LIBRARY, ...manyFiles(20) });
    server.embedGate = () => server.embeds.length === 2 && NEVER;
    const screen = await openScreen(box, [], WIDE);
    await screen.see('embedding ▰');
    await until(() => server.embeds.length === 2);
    const reply = deferred();
    server.play({ text: 'Thinking it over', after: reply });
    await screen.send('How are overdue days charged?');
    await screen.see('Thinking it over');
    expect(server.embeds.slice(2).map(({ input }) => input)).toEqual([[expect.stringContaining('query: How are')]]);
    reply.release();
    await screen.see('indexed 28 files');
    expect(inputs().filter((text) => text.includes('query: How')).length).toBe(1);
  });

  test('the watcher follows files that other programs write', async () => {
    const { server, box, screen } = await workspace(LIBRARY);
    await screen.see('indexed 7 files');
    box.write('src/deep/er/holds.ts', 'export function reserveTitle() {}\n');
    await screen.see('indexed 8 files');
    box.write('src/deep/er/queue.ts', 'export function waitingList() {}\n');
    await screen.see('indexed 9 files');
    server.play({ text: 'Done.' });
    await screen.send('How does the waiting list work?');
    await screen.see('+ src/deep/er/queue.ts:1-1');
  });
});
