// V8's bytecode for one bundle and one kind of run, kept between runs.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { crc32 } from 'node:zlib';

export interface Cached {
  data: Buffer;
  /** The most chunks that a run which added to it had loaded. */
  chunks: number;
}

/** Where V8's data records its version and its flags. */
const VERSION_BYTES = [0, 8] as const;
const FLAG_BYTES = [12, 16] as const;
/** The number of chunks, then a checksum. */
const TRAILER_BYTES = 8;

export class BytecodeCache {
  private readonly header = new vm.Script('').createCachedData();
  private readonly name: string;

  constructor(
    private readonly bundle: string,
    private readonly kind: string,
    build: string,
  ) {
    const stamp = [VERSION_BYTES, FLAG_BYTES].map((range) => this.header.toString('hex', ...range)).join('');
    this.name = `${kind}-${build}-${process.arch}-${stamp}`;
  }

  /** V8 does not check the content, and would crash on a damaged one. */
  read(): Cached | undefined {
    for (const folder of this.folders()) {
      try {
        const bytes = fs.readFileSync(path.join(folder, this.name));
        const data = bytes.subarray(0, -TRAILER_BYTES);
        if (crc32(data) === bytes.readUInt32LE(data.length + 4))
          return { data, chunks: bytes.readUInt32LE(data.length) };
      } catch {
        // There is none here.
      }
    }
    return undefined;
  }

  write({ data, chunks }: Cached): void {
    // The flags that oaw sets as it runs concern other compilers, and the next run starts without them.
    this.header.copy(data, FLAG_BYTES[0], ...FLAG_BYTES);
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeUInt32LE(crc32(data), trailer.writeUInt32LE(chunks));
    for (const folder of this.folders()) {
      const temporary = path.join(folder, `${this.name}.${process.pid}`);
      try {
        fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
        for (const old of fs.readdirSync(folder).filter((one) => one.startsWith(this.kind) && one !== this.name))
          fs.rmSync(path.join(folder, old), { force: true });
        fs.writeFileSync(temporary, Buffer.concat([data, trailer]));
        fs.renameSync(temporary, path.join(folder, this.name));
        return;
      } catch {
        // The next run is merely slower.
      }
    }
  }

  /** Beside the code, or where that cannot be written, in the user's cache. */
  private *folders(): Iterable<string> {
    yield path.join(this.bundle, '../../bytecode');
    const { oawFolders } =
      require('../services/settings/folders.ts') as typeof import('../services/settings/folders.ts');
    yield path.join(oawFolders().cache, 'bytecode');
  }
}
