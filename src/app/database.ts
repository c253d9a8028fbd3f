import path from 'node:path';
import { Failure, isDamage, messageOf } from '../services/errors.ts';
import { oawFolders } from '../services/settings/folders.ts';
import { type Database, openDatabase } from '../services/store/database.ts';
import { repairDatabase } from '../services/store/repair.ts';
import { printError } from './stdio.ts';

const LOST =
  'oaw.db was empty or missing, so conversations and memory start anew. Projects keep their rules and checkpoints.';

/** What a repair has done in this run, for the workspace, which hides stderr until it ends. */
export let repairReport: string | undefined;

/** Opens oaw.db, mending it first if it is too damaged to open. */
export function openOwnDatabase(): Database {
  const { data } = oawFolders();
  const report = (text?: string) => {
    repairReport = text;
    if (text) printError(`oaw: ${text}`);
  };
  try {
    return openDatabase(data, () => report(LOST));
  } catch (error) {
    if (!isDamage(error)) throw error;
    report(repairOwnDatabase());
    return openDatabase(data);
  }
}

export function repairOwnDatabase(): string | undefined {
  const file = path.join(oawFolders().data, 'oaw.db');
  try {
    return repairDatabase(file);
  } catch (error) {
    throw new Failure(`${file} could not be checked or mended, and is left as it was: ${messageOf(error)}`);
  }
}
