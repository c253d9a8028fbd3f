import { parseArgs } from 'node:util';
import { loadTasks } from './catalogue.js';
import { verify } from './verify.js';

const text = { type: 'string' };
const { values } = parseArgs({ options: { verify: { type: 'boolean' }, only: text, half: text, language: text } });
process.exitCode = (await verify(await loadTasks(values))) ? 0 : 1;
