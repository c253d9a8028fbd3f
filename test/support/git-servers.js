// Real remotes on loopback: Git's own HTTP back end behind a password, and OpenSSH's server behind a key.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { freePort } from './free-port.js';

export const SSHD = '/usr/sbin/sshd';
export const TOKEN = 's3cret-$(t0ken)%';

/** A bare copy of a sandbox's repository, beside it. */
export function bareCopy(box) {
  const bare = path.join(box.root, 'served', 'lib.git');
  box.git('clone', '-q', '--bare', '.', bare);
  return bare;
}

/** `gate` is awaited before each answer. */
export async function serveHttp(bare, gate) {
  const served = { passwords: [] };
  const server = http.createServer(async (request, response) => {
    const given = Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
    if (given) served.passwords.push(given);
    if (!given.endsWith(`:${TOKEN}`)) return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    await gate?.(request);
    const { pathname, search } = new URL(request.url, 'http://localhost');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: path.dirname(bare),
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'test',
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'] ?? '',
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => {}));
    const reply = Buffer.concat(await backend.stdout.toArray());
    const split = reply.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      reply
        .toString('latin1', 0, split)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    return response.writeHead(Number.parseInt(headers.Status ?? '200', 10), headers).end(reply.subarray(split + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(served, { url: `http://127.0.0.1:${server.address().port}/lib.git` });
}

/** The sandbox's ssh knows this host, and has no key unless it is given one. */
export async function serveSsh(box, bare) {
  const [hostKey, key] = ['host-key', "the user's key"].map((name) => path.join(box.root, name));
  for (const file of [hostKey, key]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file]);
  const port = await freePort();
  box.write('../authorized', fs.readFileSync(`${key}.pub`));
  box.write('../known', `[127.0.0.1]:${port} ${fs.readFileSync(`${hostKey}.pub`)}`);
  const config = [
    `Port ${port}`,
    'ListenAddress 127.0.0.1',
    `HostKey ${hostKey}`,
    `AuthorizedKeysFile ${box.root}/authorized`,
  ];
  box.write(
    '../sshd.conf',
    [
      ...config,
      'StrictModes no',
      'PidFile none',
      'UsePAM yes',
      'PasswordAuthentication no',
      'KbdInteractiveAuthentication no',
    ].join('\n'),
  );
  // ssh looks for its files in the account's home, whatever HOME says.
  const real = execFileSync('sh', ['-c', 'command -v ssh'], { encoding: 'utf8' }).trim();
  box.write(
    '../bin/ssh',
    `#!/bin/sh\nexec ${real} -F /dev/null -o UserKnownHostsFile=${box.root}/known -o IdentityFile=${box.root}/none "$@"\n`,
  );
  fs.chmodSync(box.path('../bin/ssh'), 0o755);
  box.env.PATH = `${box.root}/bin:${box.env.PATH}`;

  if (process.getuid() === 0) fs.mkdirSync('/run/sshd', { recursive: true });
  const sshd = spawn(SSHD, ['-D', '-e', '-f', `${box.root}/sshd.conf`], { stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => void sshd.kill());
  const [said] = await once(sshd.stderr, 'data');
  if (!String(said).includes('listening')) throw new Error(String(said));
  return { url: `ssh://${os.userInfo().username}@127.0.0.1:${port}${bare}`, key };
}
