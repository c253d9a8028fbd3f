// The start of the single-file build. Native modules and programs can run only from real files, so it unpacks itself once.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { getRawAsset } from 'node:sea';
import { messageOf } from '../services/errors.ts';
import { oawFolders } from '../services/settings/folders.ts';

interface Contents {
  id: string;
  files: [name: string, mode: number][];
}

const asset = (name: string) => Buffer.from(getRawAsset(name) as ArrayBuffer);
const contents: Contents = JSON.parse(asset('contents').toString());
const folder = path.join(oawFolders().cache, 'program', contents.id);

/** Each file appears whole, so that another oaw, or the next after a kill, finds it or writes it again. */
function unpack(): void {
  for (const [name, mode] of contents.files.filter(([one]) => !fs.existsSync(path.join(folder, one)))) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(`${file}.${process.pid}`, asset(name), { mode });
    fs.renameSync(`${file}.${process.pid}`, file);
  }
}

try {
  unpack();
} catch (error) {
  process.stderr.write(`oaw: Cannot unpack into ${folder}: ${messageOf(error)}. Set OAW_DATA_DIR to another folder.\n`);
  process.exit(1);
}
// oaw starts its own child as Node would be started, with a script's path.
const child = path.join(folder, 'dist', 'code', 'sql-process.cjs');
createRequire(child)(process.argv[2] === child ? child : './main.cjs');
