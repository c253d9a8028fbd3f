// Tasks in @fastify/proxy-addr by Douglas Wilson and the Fastify team (MIT licence). The tasks are model-written.
const checking = (body) => ({
  hidden: { 'hidden_check.js': `const assert = require('node:assert/strict');\nconst lib = require('./');\n${body}\n` },
  check: 'node hidden_check.js',
});

export const project = {
  language: 'javascript',
  source: '@fastify/proxy-addr@5.1.0',
  install: ['@fastify/forwarded@3.0.0', 'ipaddr.js@2.2.0'],
  remove: ['benchmark'],
  edits: [['package.json', '"npm run test:unit && npm run test:typescript"', '"node --test"']],
  test: 'node --test',
  tasks: [
    {
      id: 'ipv6-prefix-limit',
      kind: 'described',
      request: `compile('2001:db8::/96') throws "invalid range on address", although that is a perfectly valid IPv6 subnet. Can you fix it?`,
      plant: [['index.js', '    ? 128\n', '    ? 64\n']],
      ...checking(`assert.equal(lib.compile('2001:db8::/96')('2001:db8::5'), true);
assert.equal(lib.compile('2001:db8::1')('2001:db8::2'), false);
assert.throws(() => lib.compile('2001:db8::/129'), /invalid range/);
assert.throws(() => lib.compile('10.0.0.0/33'), /invalid range/);`),
    },
    {
      id: 'first-untrusted',
      kind: 'red',
      request: 'npm test is failing. Please find the bug and fix it.',
      plant: [['index.js', 'if (trust(addrs[i], i)) continue', 'if (!trust(addrs[i], i)) continue']],
    },
    {
      id: 'comma-list',
      kind: 'feature',
      spoken: 'es',
      request:
        "Haz que compile acepte una cadena con varias entradas separadas por comas, ignorando los espacios alrededor de cada una. Por ejemplo, compile('10.0.0.1, loopback') debe equivaler a compile(['10.0.0.1', 'loopback']).",
      solution: [['index.js', 'trust = [val]', "trust = val.split(',').map((entry) => entry.trim())"]],
      ...checking(`const trust = lib.compile('10.0.0.1, loopback');
assert.deepEqual(['10.0.0.1', '127.0.0.1', '10.0.0.2'].map((addr) => trust(addr)), [true, true, false]);
const three = lib.compile('192.168.0.0/16,10.1.1.1 ,  ::1');
assert.deepEqual(['192.168.4.4', '10.1.1.1', '::1', '::2'].map((addr) => three(addr)), [true, true, true, false]);`),
    },
  ],
};
