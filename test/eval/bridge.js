// Runs inside the confinement, as `bridge PORT SOCKET COMMAND...`: joins the port to the socket while the command runs.
import { spawn } from 'node:child_process';
import net from 'node:net';
import { constants } from 'node:os';

const [port, socket, program, ...args] = process.argv.slice(2);

const server = net.createServer({ noDelay: true }, (client) => {
  const proxy = net.connect(socket);
  client.pipe(proxy).pipe(client);
  client.on('error', () => {}).on('close', () => proxy.destroy());
  proxy.on('error', () => client.destroy());
});

server.listen(Number(port), '127.0.0.1', () => {
  const agent = spawn(program, args, { stdio: 'inherit' });
  agent.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
  agent.on('error', (error) => {
    // In bubblewrap's own form, so that an agent that is not installed ends the run and is not scored.
    console.error(`bwrap: ${error.message}`);
    process.exit(1);
  });
});
