import path from 'node:path';
import { Failure, isDamage, messageOf } from '../services/errors.ts';
import { oawFolders } from '../services/settings/folders.ts';
import { type Database, openDatabase } from '../services/store/database.ts';
import { repairDatabase } from '../services/store/repair.ts';
import { printError } from './stdio.ts';

/** What a repair has done in this run, for the workspace, which hides stderr until it ends. */
export let repairReport: string | undefined;

/** Opens oaw.db, mending it first if it is too damaged to open. */
export function openOwnDatabase(): Database {
  const { data } = oawFolders();
  try {
    return openDatabase(data);
  } catch (error) {
    if (!isDamage(error)) throw error;
    repairReport = repairOwnDatabase();
    if (repairReport) printError(`oaw: ${repairReport}`);
    return openDatabase(data);
  }
}

export function repairOwnDatabase(): string | undefined {
  const file = path.join(oawFolders().data, 'oaw.db');
  try {
    return repairDatabase(file);
  } catch (error) {
    throw new Failure(`${file} could not be mended, and is left as it was: ${messageOf(error)}`);
  }
}
