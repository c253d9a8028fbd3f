// Each way of keeping a command within its boundaries.
import fs from 'node:fs';
import path from 'node:path';
import { contains } from '../files/paths.ts';
import { randomId } from '../ids.ts';
import { runProgram } from '../processes/run.ts';
import { type Boundaries, confinedEnvironment, type Launch } from './boundaries.ts';

/** Other programs' sockets live here, and a read-only mount would not stop a connection to one. */
const SOCKET_FOLDERS = ['/run', '/var/tmp'];
const REMOVAL_LIMIT_MS = 10_000;

const isFolder = (file: string) => fs.statSync(file).isDirectory();

export function bubblewrap(program: string, boundaries: Boundaries, argv: string[]): Launch {
  const { project, folder: start, scratch, homes, readable, readOnly, secrets } = boundaries;
  const emptied = [...SOCKET_FOLDERS.filter((folder) => fs.existsSync(folder)), ...homes];
  const isCovered = (file: string) => [...emptied, '/tmp'].some((folder) => contains(folder, file) && folder !== file);
  const shown = readable.filter(isCovered);
  const hidden = secrets.filter(
    (file) => !isCovered(file) || [project, ...shown].some((folder) => contains(folder, file)),
  );
  const mounts = [
    ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--bind', scratch, '/tmp'],
    ...emptied.map((folder) => ['--tmpfs', folder]),
    ...shown.map((folder) => ['--ro-bind', folder, folder]),
    ['--bind', project, project],
    ...readOnly.map((file) => ['--ro-bind', file, file]),
    ...hidden.map((file) => (isFolder(file) ? ['--tmpfs', file] : ['--ro-bind', '/dev/null', file])),
    // A write that would vanish with the sandbox is better refused.
    ...[...emptied, ...hidden.filter(isFolder)].map((folder) => ['--remount-ro', folder]),
  ];
  const isolation = ['--unshare-all', '--cap-drop', 'ALL', '--new-session', '--die-with-parent', '--chdir', start];
  return { argv: [program, ...mounts.flat(), ...isolation, '--', ...argv], env: confinedEnvironment('/tmp') };
}

/** Paths are parameters of the profile, so that none is read as part of it. The last rule that fits wins. */
export function sandboxExec(program: string, boundaries: Boundaries, argv: string[]): Launch {
  const { project, scratch, homes, readable, readOnly, secrets } = boundaries;
  const paths: string[] = [];
  const rule = (action: string, files: string[]) =>
    files.length ? `(${action} ${files.map((file) => `(subpath (param "P${paths.push(file)}"))`).join(' ')})` : '';
  const profile = [
    '(version 1) (deny default) (allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty)',
    '(allow signal process-info* (target same-sandbox)) (allow file-read*)',
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
    rule('deny file-read-data', homes),
    rule('allow file-read-data', [...readable, project, scratch]),
    '(allow file-write-data (literal "/dev/null") (regex #"^/dev/(fd/|std)"))',
    rule('allow file-write*', [project, scratch]),
    rule('deny file-write*', readOnly),
    rule('deny file-read-data file-write*', secrets),
  ].join('\n');
  const parameters = paths.flatMap((file, index) => ['-D', `P${index + 1}=${file}`]);
  return { argv: [program, '-p', profile, ...parameters, '--', ...argv], env: confinedEnvironment(scratch) };
}

/** The container gets none of the host's environment or programs. The image is never pulled. */
export function docker(
  program: string,
  image: string,
  boundaries: Boundaries,
  [command = '', ...args]: string[],
): Launch {
  const { project, folder, scratch, readOnly, secrets } = boundaries;
  const name = `oaw-${randomId(12)}`;
  const field = (text: string) => `"${text.replaceAll('"', '""')}"`;
  const bind = (source: string, target: string, flags = '') =>
    `--mount=type=bind,${field(`source=${source}`)},${field(`target=${target}`)}${flags}`;
  const mounts = [
    bind(scratch, '/tmp'),
    bind(project, project),
    ...readOnly.map((file) => bind(file, file, ',readonly')),
    ...secrets
      .filter((file) => contains(project, file))
      .map((file) =>
        isFolder(file) ? `--mount=type=tmpfs,${field(`target=${file}`)}` : bind('/dev/null', file, ',readonly'),
      ),
  ];
  const isolation = [
    '--network=none',
    '--read-only',
    '--cap-drop=ALL',
    '--security-opt=no-new-privileges',
    '--pull=never',
  ];
  const user = [`--user=${process.getuid?.()}:${process.getgid?.()}`, '--env=HOME=/tmp', `--workdir=${folder}`];
  const inside = contains(project, command) ? command : path.basename(command);
  return {
    argv: [
      program,
      'run',
      '--rm',
      '--init',
      '--interactive',
      `--name=${name}`,
      ...isolation,
      ...user,
      ...mounts,
      '--',
      image,
      inside,
      ...args,
    ],
    // Killing Docker's client leaves its container running.
    cleanUp: () =>
      runProgram(program, ['rm', '--force', name], { cwd: project, timeoutMs: REMOVAL_LIMIT_MS, onOutput() {} }),
  };
}
