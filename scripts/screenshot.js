// Runs the built workspace against the scripted model, and writes what the terminal shows to docs/screenshot.svg.
import fs from 'node:fs';
import { call, ModelServer } from '../test/support/model-server.js';
import { Sandbox } from '../test/support/sandbox.js';
import { KEYS, Screen } from '../test/support/screen.js';

const [COLUMNS, ROWS] = [140, 32];
const CELL = { width: 8.4, height: 17 };
const PALETTE = ['#1b1d23', '#f07178', '#98d379', '#e5c07b', '#6cb6ff', '#d2a8ff', '#56d4dd', '#d8dee9'];

const FILES = {
  '../.bashrc': "PS1='$ '",
  'package.json': '{ "type": "module", "scripts": { "test": "node test/cart.js" } }\n',
  'README.md': '# Shop\n',
  'src/tax.js':
    'export const RATE = 1.2;\n\nexport function round(amount) {\n  return Math.round(amount * 100) / 100;\n}\n',
  'src/cart.js': `import { RATE, round } from './tax.js';

function sum(items) {
  return items.reduce((a, b) => a + b.price, 0);
}

// What the customer pays, with tax.
export function total(cart) {
  return sum(cart.items) * RATE;
}
`,
  'test/cart.js': `import { total } from '../src/cart.js';
const paid = total({ items: [{ price: 9.99 }] });
console.log(paid === 11.99 ? 'ok' : \`expected 11.99, got \${paid}\`);
`,
};

const server = await ModelServer.start();
const box = new Sandbox(FILES, { OLLAMA_HOST: server.url, SHELL: 'bash' });
box.commitAll();
server.play(
  call('grep', { pattern: 'total' }),
  call('read_file', { path: 'src/cart.js' }),
  call('read_file', { path: 'src/tax.js' }),
  {
    text: 'The tax is applied in `total`, but the result is never rounded.',
    ...call('edit_file', {
      path: 'src/cart.js',
      old_text: 'sum(cart.items) * RATE',
      new_text: 'round(sum(cart.items) * RATE)',
    }),
  },
);

const screen = new Screen(box, [], { columns: COLUMNS, rows: ROWS });
await screen.see(/main.*ready/s);
await screen.press(KEYS.alt('1'), KEYS.right, KEYS.down, KEYS.alt('4'));
await screen.see('│$');
await screen.press('npm test --silent\r');
await screen.see(/got 11.*│\$/s);
await screen.leader('5');
await screen.send('Totals are off by a cent');
await screen.seeApproval('[cart.js ?]');
fs.writeFileSync('docs/screenshot.svg', svgOf(screen.terminal.buffer.active));
await screen.close();
server.close();
box.remove();

function svgOf(buffer) {
  const [width, height] = [(COLUMNS + 2) * CELL.width, (ROWS + 1) * CELL.height];
  const rows = Array.from({ length: ROWS }, (_, y) =>
    runsOf(buffer.getLine(y))
      .map((run) => drawRun(run, y))
      .join(''),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width.toFixed(0)} ${height}" font-size="14" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">
<title>oaw asking to apply an edit</title>
<rect width="100%" height="100%" rx="8" fill="${PALETTE[0]}"/>
${rows.join('\n')}
</svg>
`;
}

/** Neighbouring cells that look alike. Spaces end a run, so that each word is placed on the grid. */
function runsOf(line) {
  const runs = [];
  for (let x = 0; x < COLUMNS; x++) {
    const cell = line.getCell(x);
    const text = cell.getChars() || ' ';
    const look = {
      colour: PALETTE[cell.getFgColor()] ?? PALETTE[7],
      bold: cell.isBold(),
      dim: cell.isDim(),
      inverse: cell.isInverse(),
    };
    const last = runs.at(-1);
    if (text === ' ' && !look.inverse) continue;
    if (last && last.x + last.text.length === x && JSON.stringify(last.look) === JSON.stringify(look))
      last.text += text;
    else runs.push({ x, text, look });
  }
  return runs;
}

function drawRun({ x, text, look }, y) {
  const [left, width] = [(x + 1) * CELL.width, text.length * CELL.width].map((value) => value.toFixed(1));
  const top = (y + 0.5) * CELL.height;
  const ground = look.inverse
    ? `<rect x="${left}" y="${top}" width="${width}" height="${CELL.height}" fill="${look.colour}"/>`
    : '';
  const style = `fill="${look.inverse ? PALETTE[0] : look.colour}"${look.bold ? ' font-weight="bold"' : ''}${look.dim ? ' opacity=".55"' : ''}`;
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `${ground}<text x="${left}" y="${top + 13}" textLength="${width}" ${style}>${escaped}</text>`;
}
