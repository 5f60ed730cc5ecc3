import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { createWorld } from './world.ts';

/**
 * Another world, which `ssh NAME` reaches from `local` through the real sshd on loopback. It gets a `network` to spoil.
 * `known: false` leaves its host key to be confirmed, `passphrase` locks the user's key, and `sshConfig` adds lines.
 * `startUp` is more shell code for each login.
 */
export async function createHost(
  local,
  name,
  { known = true, passphrase = '', sshConfig = '', startUp = '', ...options } = {},
) {
  const remote = await createWorld(options);
  const folder = join(remote.root, 'ssh');
  mkdirSync(folder);
  const keygen = (file, phrase) =>
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', phrase, '-C', name, '-f', join(folder, file)], {
      env: remote.env,
    });
  keygen('host', '');
  keygen('user', passphrase);

  const network = await Network.start(configureServer(remote, folder, startUp), remote.env);
  onTestFinished(() => network.close());
  writeFiles(folder, { known_hosts: known ? `${name} ${readFileSync(join(folder, 'host.pub'))}` : '' });
  configureClient(local, { name, folder, port: network.port, sshConfig });
  return Object.assign(remote, { network, sshFolder: folder });
}

function configureServer(remote, folder, startUp) {
  // An sshd that root starts needs this folder, which only its service would make.
  if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true });
  const variables = Object.entries(remote.env).map(([name, value]) => `"${name}=${value}"`);
  writeFiles(folder, {
    banner: 'Authorised use only.\n',
    // Every login is as talkative as a careless shell start-up file makes it.
    login: `#!/bin/sh\ncd\nprintf 'Welcome!\\nContent-Length: 7'\n${startUp}\nexec /bin/sh -c "$SSH_ORIGINAL_COMMAND"\n`,
    sshd_config: `
      HostKey ${folder}/host
      AuthorizedKeysFile ${folder}/user.pub
      AuthenticationMethods publickey
      StrictModes no
      UsePAM no
      PermitUserRC no
      Banner ${folder}/banner
      SetEnv ${variables.join(' ')}
      ForceCommand ${folder}/login`,
  });
  return ['-i', '-f', join(folder, 'sshd_config'), '-E', join(folder, 'log')];
}

/** ssh finds its files through the password database, not HOME, so the world's own `ssh` names them. */
function configureClient(local, { name, folder, port, sshConfig }) {
  const config = join(local.root, 'ssh_config');
  writeFiles(local.root, { 'bin/ssh': `#!/bin/sh\nexec /usr/bin/ssh -F '${config}' "$@"\n` });
  appendFileSync(
    config,
    `Host ${name}
      ${sshConfig}
      HostName 127.0.0.1
      Port ${port}
      HostKeyAlias ${name}
      IdentityFile ${folder}/user
      IdentitiesOnly yes
      IdentityAgent none
      UserKnownHostsFile ${folder}/known_hosts
      GlobalKnownHostsFile /dev/null\n`,
  );
}

/** Listens on loopback and carries each connection to an sshd of its own, as inetd would. */
class Network {
  /** Each way, in ms. */
  delay = 0;
  /** Towards the host, in bytes a second. */
  uploadRate = Infinity;
  connections = 0;
  #lost = { up: false, down: false };
  #open = new Set();
  #held = [];

  static async start(sshdArguments, env) {
    const network = new Network();
    network.server = createServer({ noDelay: true }, (socket) => network.#accept(socket, sshdArguments, env));
    await once(network.server.listen(0, '127.0.0.1'), 'listening');
    network.port = network.server.address().port;
    return network;
  }

  /** Loses every byte, and tells neither end. */
  cut() {
    Object.assign(this.#lost, { up: true, down: true });
  }

  /** Lets requests through, and loses their answers. */
  loseAnswers() {
    this.#lost.down = true;
  }

  /** Holds back what the open connections send to the host, as TCP does in an outage. Returns what delivers it. */
  stall() {
    const stalled = [];
    this.#lost.stalled = stalled;
    this.cut();
    return () => {
      for (const deliver of stalled) deliver();
    };
  }

  /** Lets new connections work. The old ones stay silent, as they do after a change of network. */
  restore() {
    this.#lost = { up: false, down: false };
    for (const accept of this.#held.splice(0)) accept();
  }

  close() {
    this.server.close();
    for (const hangUp of this.#open) hangUp();
  }

  #accept(socket, sshdArguments, env) {
    socket.on('error', () => {});
    // TCP repeats an unanswered SYN, so a connection that was begun during a cut goes through after it.
    if (this.#lost.down) return this.#held.push(() => this.#accept(socket, sshdArguments, env));
    this.connections++;
    const sshd = spawn('/usr/sbin/sshd', sshdArguments, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    const hangUp = () => {
      for (const stream of [socket, sshd.stdin, sshd.stdout]) stream.destroy();
      this.#open.delete(hangUp);
    };
    this.#open.add(hangUp);
    this.#carry(socket, sshd.stdin, 'up');
    this.#carry(sshd.stdout, socket, 'down');
  }

  #carry(from, to, direction) {
    let last = Promise.resolve();
    let busyUntil = 0;
    const lost = this.#lost;
    const later = (bytes, action) => {
      busyUntil = Math.max(busyUntil, Date.now()) + (direction === 'up' ? (1000 * bytes) / this.uploadRate : 0);
      const wait = busyUntil + this.delay - Date.now();
      const due = wait > 0 && new Promise((resolve) => setTimeout(resolve, wait));
      last = Promise.all([last, due]).then(action);
    };
    from.on('data', (chunk) => lost[direction] || later(chunk.length, () => to.write(chunk)));
    if (direction === 'up') from.on('data', (chunk) => lost.stalled?.push(() => to.write(chunk)));
    from.on('close', () => lost[direction] || later(0, () => to.end()));
    for (const stream of [from, to]) stream.on('error', () => {});
  }
}
