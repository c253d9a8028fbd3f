// The thread that holds a project's index while the workspace is open.
import os from 'node:os';
import { workerData } from 'node:worker_threads';
import { announce, serve } from '../threads.ts';
import { CodeIndex } from './code-index.ts';

const BACKGROUND = os.constants.priority.PRIORITY_BELOW_NORMAL;

// On Linux this lowers only this thread and its helpers. Elsewhere it would lower the screen too.
if (process.platform === 'linux' && os.getPriority() < BACKGROUND) os.setPriority(BACKGROUND);

serve(new CodeIndex(workerData, announce));
