// A thread that takes a share of one sync's work.
import { workerData } from 'node:worker_threads';
import { openSqlite } from '../../store/database.ts';
import { Sql } from '../../store/sql.ts';
import { expectManyFiles } from '../../syntax/parser.ts';
import { serve } from '../../threads.ts';
import { Tasks } from './tasks.ts';

const { root, file } = workerData as { root: string; file: string };
expectManyFiles();
serve(new Tasks(root, () => new Sql(openSqlite(file))));
