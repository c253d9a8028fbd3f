// rename_symbol. In the projects below, each OLD must be renamed, and each "total" must stay.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { openScreen, setUp } from '../support/setup.js';

const spelt = (files, name) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replaceAll('OLD', name)]));
const contents = (box, files) => Object.fromEntries(Object.keys(files).map((file) => [file, box.read(file)]));
const rename = (box, target, name, options = ['--allow', 'rename_symbol']) =>
  box.tool('rename_symbol', { target, new_name: name }, ...options);

const PYTHON = {
  'shop/__init__.py': "from .cart import OLD\n__all__ = ['OLD']\n",
  'shop/cart.py': `def OLD(items):
    """The total.

    >>> OLD([1])
    1
    """
    return sum(items)

def shadowed(total, other=OLD):
    return dict(total=total)

def local():
    total = 1
    return total
`,
  'main.py': `import shop.cart
from shop import OLD as add_up
from shop.cart import OLD

@OLD
def show(order) -> None:
    print('total', f"{OLD([])}", shop.cart.OLD([]), add_up([]), map(OLD, []), order.total)
`,
  'other.py': 'def total(): pass\ntotal()\n',
};

const PROJECTS = [
  ['a Python function', 'shop/cart.py:total', PYTHON],
  [
    'a Python method and its overrides',
    'Gift.total',
    {
      'cart.py': `class Cart:
    def OLD(self): return 1
    def show(self): return self.OLD()
class Gift(Cart):
    def OLD(self): return super().OLD()
class Bill:
    def total(self): return 2
Bill().total()
later = Gift().OLD
`,
    },
  ],
  [
    'the only method of its name, on unknown receivers',
    'total',
    { 'cart.py': 'class Cart:\n    def OLD(self): return 1\ndef show(cart): return cart.OLD()\n' },
  ],
  [
    'a Python class',
    'total',
    {
      'cart.py': "class OLD:\n    def copy(self) -> 'OLD': return OLD()\n",
      'gift.py': 'from cart import OLD\nclass Gift(OLD): pass\ndef f(total: OLD) -> OLD: return total\n',
    },
  ],
  [
    'a Python constant',
    'total',
    { 'a.py': 'OLD = 1\ndef f():\n    global OLD\n    OLD = OLD + 1\n', 'b.py': 'import a\na.OLD = a.OLD + 1\n' },
  ],
  [
    'CommonJS',
    'cart.js:total',
    {
      'cart.js': 'function OLD() {}\nmodule.exports = { OLD };\n',
      'again.js': "const cart = require('./cart');\nexports.OLD = cart.OLD;\n",
      'main.js': `const { OLD } = require('./cart');
const { OLD: add } = require('./again');
[].map(OLD);
function f(total) { return { total: total }; }
function g() { const total = 1; return total; }
`,
    },
  ],
  [
    'a JavaScript constant',
    'total',
    { 'a.js': 'export const OLD = 256;\n', 'b.js': "import { OLD } from './a.js';\nconst twice = OLD * 2;\n" },
  ],
  [
    'a TypeScript class',
    'total',
    {
      'cart.ts': 'export class OLD { static make(): OLD { return new OLD(); } }\n',
      'index.ts': "export { OLD } from './cart';\nexport { OLD as Basket } from './cart';\n",
      'main.tsx': `import { OLD, OLD as Other } from './index';
import * as all from './cart';
class Gift extends OLD {}
const carts: Array<OLD> = [new all.OLD()];
const view = <OLD total="1"></OLD>;
`,
    },
  ],
  [
    'a TypeScript method and its interface',
    'Cart.total',
    {
      'cart.ts': `interface Priced { OLD(): number }
class Cart implements Priced { OLD() { return 1; } }
const free: Priced = { OLD() { return 0; } };
class Bill { total() {} }
type Parts = Pick<Cart, 'OLD'> | Cart['OLD'] | Omit<Bill, 'total'>;
function f(one: Priced, bill: Bill) { bill.total(); return one.OLD(); }
`,
    },
  ],
  [
    'a Go function',
    'Total',
    {
      'go.mod': 'module shop\n',
      'cart/cart.go': `package cart

// OLD adds up.
func OLD() int { return 1 }

type Bill struct{ Total int }

var bill = Bill{Total: OLD()}
var sum = bill.Total
`,
      'main.go': 'package main\n\nimport "shop/cart"\n\nvar f = cart.OLD\n\nfunc main() { cart.OLD() }\n',
    },
  ],
  [
    'a Go method and its interface',
    'Cart.Total',
    {
      'cart.go': `package cart

type Priced interface{ OLD() int }
type Cart struct{}

func (c *Cart) OLD() int { return 1 }
func show(p Priced, c Cart) int { return p.OLD() + c.OLD() }
`,
    },
  ],
  [
    'a Rust function',
    'src/cart.rs:total',
    {
      'Cargo.toml': '[package]\nname = "shop"\n',
      'src/cart.rs': 'pub fn OLD() -> i32 { 1 }\npub struct Bill { total: i32 }\n',
      'src/main.rs': `mod cart;
use cart::{OLD, OLD as add};
fn main() { let f = cart::OLD; assert_eq!(OLD(), crate::cart::OLD()); let total = 1; println!("{}", total); }
`,
    },
  ],
  [
    'a Rust method and its trait',
    'Cart.total',
    {
      'src/lib.rs': `trait Priced { fn OLD(&self) -> i32; }
struct Cart { total: i32 }
impl Priced for Cart { fn OLD(&self) -> i32 { self.total } }
fn show(cart: Cart) { cart.OLD(); assert_eq!(cart.OLD(), 1); }
`,
    },
  ],
  [
    'a Java method',
    'Cart.total',
    {
      'shop/Cart.java': 'package shop;\npublic class Cart { int total; public int OLD() { return total; } }\n',
      'shop/Gift.java': `package shop;
class Gift extends Cart {
  @Override public int OLD() { return super.OLD(); }
  void show() { OLD(); run(this::OLD); }
}
`,
    },
  ],
  [
    'a Java class',
    'Total',
    {
      'shop/Cart.java': 'package shop;\npublic class OLD { public OLD() {} static OLD make() { return new OLD(); } }\n',
      'Main.java': 'import shop.OLD;\nclass Main extends OLD { List<OLD> all; Object o = OLD.make(); }\n',
    },
  ],
  [
    'C',
    'cart.c:total',
    {
      'cart.h': 'int OLD(void);\n#define TWICE (2 * OLD())\nstruct bill { int total; };\n',
      'cart.c': '#include "cart.h"\nint OLD(void) { return 1; }\n',
      'main.c': '#include "cart.h"\nint f(struct bill *b) { int (*g)(void) = OLD; return OLD() + b->total; }\n',
      'own.c': 'static int total(void) { return 2; }\nint h(void) { return total(); }\n',
    },
  ],
  [
    'a C++ class',
    'Total',
    {
      'cart.hpp': 'namespace shop {\nclass OLD { public: OLD(); ~OLD(); int sum(); };\n}\n',
      'cart.cpp': `#include "cart.hpp"
namespace shop {
OLD::OLD() {}
OLD::~OLD() {}
int OLD::sum() { return 1; }
}
shop::OLD *make() { return new shop::OLD(); }
`,
    },
  ],
  [
    'a C# class',
    'Total',
    {
      'Cart.cs': 'namespace Shop;\npublic class OLD { public OLD() {} }\n',
      'Main.cs': 'using Shop;\nclass Gift : OLD { OLD Make(OLD one) { return new OLD(); } }\n',
    },
  ],
  [
    'Kotlin',
    'total',
    {
      'Cart.kt': 'package shop\n\nfun OLD(): Int = 1\n',
      'Main.kt':
        'import shop.OLD\n\nfun show(total: Int) = total\n\nfun main() {\n  show(total = OLD())\n  val f = ::OLD\n}\n',
    },
  ],
  [
    'Ruby',
    'Cart.total',
    {
      'cart.rb':
        'class Cart\n  def OLD\n    1\n  end\n  def show\n    OLD + 1\n  end\n  def f(total)\n    total\n  end\nend\n',
      'main.rb': "require_relative 'cart'\nclass Gift < Cart\n  def OLD\n    2\n  end\nend\nCart.new.OLD\n",
    },
  ],
  [
    'PHP',
    'total',
    {
      'cart.php': '<?php\nnamespace Shop;\nfunction OLD($total) { return $total; }\n',
      'main.php': '<?php\nuse function Shop\\OLD;\nOLD(1);\n\\Shop\\OLD(2);\n',
    },
  ],
];

test.for(PROJECTS)('renames %s', async ([, target, files]) => {
  const [name, newName] = target.endsWith('Total') ? ['Total', 'Amount'] : ['total', 'amount'];
  const { box } = await setUp(spelt(files, name));
  const run = await rename(box, target, newName);
  expect(run.stdout + run.stderr).toMatch(/^Renamed/);
  expect(contents(box, files)).toEqual(spelt(files, newName));
});

test('a key that is data keeps its name', async () => {
  const { box } = await setUp({
    'cart.js': 'export function total() {}\nconst row = { total };\nrow.total();\n',
    'main.js': "import * as cart from './cart.js';\nlet { total } = cart;\ntotal();\n",
  });
  await rename(box, 'total', 'amount');
  expect(box.read('cart.js')).toBe('export function amount() {}\nconst row = { total: amount };\nrow.total();\n');
  expect(box.read('main.js')).toContain('let { amount: total } = cart;\ntotal();');
});

test('lists what it left, and one undo takes all of it back', async () => {
  const files = spelt({ ...PYTHON, 'README.md': 'Call total.\n' }, 'total');
  const { box } = await setUp(files);
  const { stdout } = await rename(box, 'shop/cart.py:1', 'amount');
  expect(stdout).toMatch(/Unsure.*\nmain.py:7: .*order.total.*\nLeft in strings.*\n(.*\n)*README.md:1: Call total/);
  expect(await box.json('checkpoints')).toHaveLength(1);
  await box.run(['undo']);
  expect(contents(box, files)).toEqual(files);
});

test('is unsure of a wrapper, a mock and a method that collections have too', async () => {
  const { box } = await setUp({
    'cart.py': 'def total(): pass\nclass Cart:\n    def get(self): pass\ndef f(any): any.get()\n',
    'main.py': "import cart\ntotal = cache(cart.total)\npatch('cart.total')\n",
  });
  expect((await rename(box, 'cart.py:total', 'amount')).stdout).toMatch(/Unsure.*\nmain.py:2: .*\nmain.py:3: /);
  expect((await rename(box, 'get', 'fetch')).stdout).toMatch(/Unsure.*\ncart.py:4: .*any.get/);
});

test('lists a receiver whose type it cannot follow', async () => {
  const { box } = await setUp({
    'cart.ts': "import type { Lazy } from 'lazy';\nclass Cart { total() {} }\nconst f = (one: Lazy) => one.total();\n",
  });
  expect((await rename(box, 'total', 'amount')).stdout).toMatch(/Unsure.*\ncart.ts:3: .*one.total/);
});

test('keeps line endings and encodings', async () => {
  const encoded = (name) => ({
    'a.py': Buffer.from(`\ufeff# 🛒\r\ndef ${name}(): pass\r\n`),
    'b.py': Buffer.from(`\ufefffrom a import ${name}\r\n${name}()\r\n`, 'utf16le'),
    'c.py': Buffer.from(`# café\nfrom a import ${name}\n`, 'latin1'),
  });
  const { box } = await setUp(encoded('total'));
  await rename(box, 'total', 'größe');
  for (const [file, bytes] of Object.entries(encoded('größe'))) expect(fs.readFileSync(box.path(file))).toEqual(bytes);
});

describe('changes nothing', () => {
  const files = spelt(PYTHON, 'total');
  test.for([
    ['an ambiguous target', 'total', 'amount', /Several.*\nother.py:1 total\nshop\/cart.py:1 total/],
    ['a file', 'main.py', 'amount', /move_file/],
    ['a name that is no identifier', 'shop/cart.py:total', 'the sum', /not a valid name/],
    ['a keyword', 'shop/cart.py:total', 'class', /not a valid name/],
    ['a name beside the definition', 'shop/cart.py:total', 'local', /in use at shop\/cart.py:12/],
    ['a name beside a use', 'shop/cart.py:total', 'order', /in use at main.py:6/],
    ['a built-in that is in use', 'shop/cart.py:total', 'sum', /in use at shop\/cart.py:7/],
  ])('for %s', async ([, target, name, message]) => {
    const { box } = await setUp(files);
    const run = await rename(box, target, name);
    expect([run.code, run.stdout + run.stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(contents(box, files)).toEqual(files);
  });

  test('without approval, which acceptEdits gives', async () => {
    const { box } = await setUp(files);
    expect((await rename(box, 'shop/cart.py:total', 'amount', [])).stderr).toContain('--allow rename_symbol');
    expect(contents(box, files)).toEqual(files);
    await rename(box, 'shop/cart.py:total', 'amount', ['--permission-mode', 'acceptEdits']);
    expect(contents(box, files)).toEqual(spelt(PYTHON, 'amount'));
  });
});

test('a person approves one diff of every file', async () => {
  const files = { 'cart.py': 'def OLD(): pass\n', 'main.py': 'from cart import OLD\n' };
  const { server, box } = await setUp(spelt(files, 'total'));
  const args = { target: 'total', new_name: 'amount' };
  server.play(call('use_tool', { name: 'rename_symbol', arguments: args }), { text: 'All done.' });
  const screen = await openScreen(box);
  await screen.send('Rename total to amount');
  await screen.seeApproval('Rename total to amount in 2 files');
  expect(screen.text).toMatch(/cart.py.*1 \+ def amount.*main.py.*1 \+ from cart import amount.*Allow\?/s);
  await screen.press('y');
  await screen.see(/\+2 -2.*cart.py.*def amount.*main.py.*import amount.*All done\./s);
  expect(contents(box, files)).toEqual(spelt(files, 'amount'));
  expect(server.chats[0].messages.at(-1).content).toContain('rename_symbol{target, new_name}');
});
