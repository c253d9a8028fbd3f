// Tasks in @fastify/cookie by the Fastify team (MIT licence). The tasks are model-written.
const checking = (body) => ({
  hidden: { 'hidden_check.js': `const assert = require('node:assert/strict');\nconst lib = require('./');\n${body}\n` },
  check: 'node hidden_check.js',
});

export const project = {
  language: 'javascript',
  source: '@fastify/cookie@11.0.2',
  install: ['cookie@1.0.2', 'fastify-plugin@5.0.1', 'fastify@5.2.1', 'sinon@19.0.2'],
  remove: ['benchmark'],
  edits: [['package.json', '"npm run test:unit && npm run test:typescript"', '"node --test"']],
  test: 'node --test',
  tasks: [
    {
      id: 'renew-flag',
      kind: 'described',
      spoken: 'zh',
      request:
        "unsign 返回的 renew 不对：unsign(sign('a', 'old'), ['new', 'old']) 得到 renew: false。只要 cookie 不是用第一个密钥签名的，renew 就应该是 true。请修复。",
      plant: [['signer.js', 'renew: secret !== secrets[0],', 'renew: secret !== secrets[i],']],
      ...checking(`const renews = (secret) => lib.unsign(lib.sign('a', secret), ['new', 'old', 'oldest']).renew;
assert.deepEqual(['new', 'old', 'oldest'].map(renews), [false, true, true]);`),
    },
    {
      id: 'rotate-secret',
      kind: 'feature',
      request:
        'Give Signer a rotate(secret) method. Afterwards sign() uses the new secret, and values signed with the earlier secrets still unsign as valid, with renew: true.',
      solution: [
        [
          'signer.js',
          'Signer.prototype.sign = ',
          `Signer.prototype.rotate = function (secret) {
  validateSecrets([secret])
  this.secrets = [secret, ...this.secrets]
  this.signingKey = secret
}

Signer.prototype.sign = `,
        ],
      ],
      ...checking(`const signer = new lib.Signer('one');
signer.rotate('two');
signer.rotate('three');
assert.equal(signer.sign('a'), lib.sign('a', 'three'));
assert.deepEqual(signer.unsign(signer.sign('a')), { valid: true, renew: false, value: 'a' });
for (const old of ['one', 'two']) {
  assert.deepEqual(signer.unsign(lib.sign('b', old)), { valid: true, renew: true, value: 'b' });
}`),
    },
    {
      id: 'verify',
      kind: 'across',
      request:
        'Add verify(signedValue, secret) to signer.js and export it from plugin.js too, like sign and unsign. It returns just true or false: whether the signature is valid.',
      solution: [
        ['signer.js', '', 'module.exports.verify = (signedValue, secret) => unsign(signedValue, secret).valid\n'],
        ['plugin.js', '', "module.exports.verify = require('./signer').verify\n"],
      ],
      ...checking(`for (const { verify } of [lib, require('./signer')]) {
  assert.equal(verify(lib.sign('a.b', 'key'), 'key'), true);
  assert.equal(verify(lib.sign('', 'key'), 'key'), true);
  assert.equal(verify(lib.sign('a', 'key'), 'other'), false);
  assert.equal(verify('plain', 'key'), false);
}`),
    },
  ],
};
