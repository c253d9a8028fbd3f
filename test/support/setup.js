import { onTestFinished, vi } from 'vitest';
import { freePort } from './free-port.js';
import { MODEL, ModelServer } from './model-server.js';
import { Sandbox } from './sandbox.js';
import { Screen } from './screen.js';

export const CART = 'export function total(items) {\n  return items.reduce((sum, item) => sum + item, 0) * 1.2;\n}\n';

/** A small project whose test fails until the total is rounded. */
export const SHOP = {
  'package.json': '{ "type": "module", "scripts": { "test": "node check.js" } }\n',
  'src/cart.js': CART,
  'check.js': `import { total } from './src/cart.js';
if (total([0.1, 0.2, 10]) !== 12) throw new Error('not rounded');
console.log('1 test passed');
`,
};

export const ROUNDING = {
  path: 'src/cart.js',
  old_text: 'items.reduce((sum, item) => sum + item, 0) * 1.2',
  new_text: 'Math.round(items.reduce((sum, item) => sum + item, 0) * 1.2)',
};

export function createSandbox(files, env) {
  const box = new Sandbox(files, env);
  onTestFinished(() => box.close());
  return box;
}

/** A sandbox wired to a scripted server. All of it goes away with the test. */
export async function setUp(files = SHOP, provider = 'ollama') {
  const server = await ModelServer.start();
  onTestFinished(() => server.close());
  const endpoint = { OAW_PROVIDER: provider, OAW_BASE_URL: `${server.url}/v1`, OAW_MODEL: MODEL };
  const box = createSandbox(files, provider === 'ollama' ? { OLLAMA_HOST: server.url } : endpoint);
  return { server, box };
}

export async function openScreen(box, args, options) {
  const screen = new Screen(box, args, options);
  onTestFinished(() => screen.close());
  await screen.see(options?.ready ?? /ready|not connected/);
  return screen;
}

/** An address on loopback where nothing listens. */
export async function deadAddress() {
  return `http://127.0.0.1:${await freePort()}`;
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 20_000, interval: 10 });
}

export const WIDE = { columns: 150, rows: 36 };

/** The workspace on some files, wide enough for every pane, with a scripted model. */
export async function workspace(files = SHOP, { settings, git, args, ...options } = {}) {
  const { server, box } = await setUp(files);
  if (settings) box.write(`${box.data}/settings.json`, JSON.stringify(settings));
  if (git) box.commitAll();
  return { server, box, screen: await openScreen(box, args, { ...WIDE, ...options }) };
}
