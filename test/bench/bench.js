// Usage: npm run bench -- [--only print,chat,panes,git] [--real [--agents oaw,pi]] [--runs N]
//        npm run bench -- --only index,graph,everything --tree DIR [--codegraph PROGRAM]
//        npm run bench -- --only calls,search,tokens --corpus DIR
//        npm run bench -- --only recall,memory,routing [--questions tuning] [--embed] [--misses]
// Times the built program against the scripted server; with --real, against the Ollama of the live tests.
import os from 'node:os';
import { parseArgs } from 'node:util';
import { measureCalls } from './call-accuracy.js';
import { measureChat } from './chat.js';
import { measureCheckpoints } from './checkpoints.js';
import { measureIndex } from './code-index.js';
import { measureEverything } from './everything.js';
import { measureFirstToken } from './first-token.js';
import { measureGraph } from './graph-pane.js';
import { measureRecall, measureRecallSpeed } from './memory/memory.js';
import { measurePanes } from './panes.js';
import { measurePrint } from './print.js';
import { measureSearch, measureTokens } from './search-quality.js';
import { measureRouting } from './skills/routing.js';

const { values: options } = parseArgs({
  options: {
    real: { type: 'boolean', default: false },
    agents: { type: 'string', default: 'oaw' },
    only: { type: 'string', default: 'print,chat,panes,git' },
    runs: { type: 'string' },
    tree: { type: 'string' },
    codegraph: { type: 'string' },
    corpus: { type: 'string' },
    questions: { type: 'string', default: 'held-out' },
    misses: { type: 'boolean', default: false },
    embed: { type: 'boolean', default: false },
  },
});

function report(label, value, unit) {
  console.log(`${label.padEnd(64)}${value.toFixed(value < 100 ? 1 : 0).padStart(9)} ${unit}`);
}

console.log(`Node ${process.version}, ${os.cpus().length} cores of ${os.cpus()[0].model}. Times are medians.`);
if (options.real) {
  await measureFirstToken(report, options.agents.split(','), Number(options.runs ?? 3));
} else {
  const parts = {
    print: measurePrint,
    chat: measureChat,
    panes: measurePanes,
    git: measureCheckpoints,
    index: measureIndex,
    graph: measureGraph,
    everything: measureEverything,
    calls: measureCalls,
    search: measureSearch,
    tokens: measureTokens,
    recall: measureRecall,
    memory: measureRecallSpeed,
    routing: measureRouting,
  };
  for (const name of options.only.split(',')) await parts[name](report, Number(options.runs ?? 7), options);
}
