// A small project with a fault in `double`, and the answers that a model might give.
export const CALC = `// Arithmetic.
function double(n) {
  const label = 'double';
  return n + 2;
}

function half(n) {
  return n / 2;
}

module.exports = { double, half };
`;
export const FIXED = CALC.replace('n + 2', 'n * 2');

export const testOf = (name, call, value) => `const { test } = require('node:test');
const assert = require('node:assert');
const { ${name} } = require('../calc.js');

test('${name} works', () => {
  assert.strictEqual(${call}, ${value});
});
`;

export const RED = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'calc.js': CALC,
  'test/double.test.js': testOf('double', 'double(5)', 10),
  'test/half.test.js': testOf('half', 'half(8)', 4),
};
export const GREEN = { ...RED, 'calc.js': FIXED };

export const block = (code) => `\`\`\`js\n${code}\n\`\`\``;
export const doubleAs = (result, label = 'double') =>
  block(`function double(n) {\n  const label = '${label}';\n  return ${result};\n}`);
