// The thread that holds a project's index while the workspace is open.
import { workerData } from 'node:worker_threads';
import { announce, serve } from '../threads.ts';
import { CodeIndex } from './code-index.ts';

serve(new CodeIndex(workerData, announce));
