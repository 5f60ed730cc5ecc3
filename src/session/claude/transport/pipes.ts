// A process's standard streams, as named pipes in its private folder. It holds each open for both reading and writing,
// so when a server dies it sees no end of input and no broken pipe, and what it writes waits for the next server.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import PQueue from 'p-queue';
import { ATOMIC_WRITE_BYTES, hasReader, makeFifos, openFifo } from '../../../system/fifo.ts';
import { log, logFailure } from '../../../system/log.ts';

const STREAMS = ['stdin', 'stdout', 'stderr'];
/** A pipe that serves as a lock: whoever writes a long line holds it open. */
const WRITER_LOCK = 'writer';
const LOCK_POLL_MS = 10;

/** All pipes are read into this one buffer, so a chunk is good only until its callback returns. */
const readBuffer = Buffer.allocUnsafe(64 * 1024);

export async function makePipes(folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await makeFifos([...STREAMS, WRITER_LOCK].map((name) => join(folder, name)));
}

export function spawnOnPipes(
  folder: string,
  file: string,
  args: readonly string[],
  options: SpawnOptions,
): ChildProcess {
  const stdio = STREAMS.map((name) => openFifo(join(folder, name), 'both'));
  // Closed a moment later, so that the server's ends can be opened even if the process is gone at once.
  setImmediate(() => {
    for (const descriptor of stdio) closeSync(descriptor);
  });
  return spawn(file, args, { ...options, stdio });
}

/** Whether a process still holds these pipes. */
export const arePipesOpen = (folder: string): boolean => hasReader(join(folder, 'stdin'));

/** The server's ends. */
export class Pipes {
  readonly stdout: Socket;
  readonly stderr: Socket;
  /** Settles once all its output has been read and nobody can write more, which is how an adopted process is seen to exit. */
  readonly closed: Promise<void>;
  private readonly stdin: Socket;
  private readonly writes = new PQueue({ concurrency: 1 });

  constructor(
    private readonly folder: string,
    onOutput: (chunk: Buffer) => void,
  ) {
    const closed = Promise.withResolvers<void>();
    const open = (name: string, mode: 'read' | 'write', options?: object): Socket =>
      new Socket({
        fd: openFifo(join(folder, name), mode),
        readable: mode === 'read',
        writable: mode === 'write',
        ...options,
      })
        // A write may cross its exit, which is what gets reported.
        .on('error', logFailure('debug', `Claude Code's ${name} failed`));
    // With `onread`, a paused socket reads nothing ahead that a crash could lose.
    const onread = { buffer: readBuffer, callback: (bytes: number) => onOutput(readBuffer.subarray(0, bytes)) };
    this.stdin = open('stdin', 'write');
    this.stdout = open('stdout', 'read', { onread }).once('close', closed.resolve).resume();
    this.stderr = open('stderr', 'read');
    this.closed = closed.promise;
    void this.writes.add(async () => {
      while (hasReader(join(folder, WRITER_LOCK))) await sleep(LOCK_POLL_MS);
    });
  }

  /** The line arrives whole or not at all, even if this server dies. Half a line would make Claude Code exit. */
  write(line: string): void {
    const bytes = Buffer.from(line);
    this.writes
      .add(() => (bytes.length <= ATOMIC_WRITE_BYTES ? this.writeNow(bytes) : this.writeLong(bytes)))
      .catch(logFailure('debug', 'A write to Claude Code failed'));
  }

  close(): void {
    this.writes.clear();
    for (const socket of [this.stdin, this.stdout, this.stderr]) socket.destroy();
  }

  private writeNow(bytes: Buffer): Promise<void> {
    return promisify<Buffer, void>(this.stdin.write.bind(this.stdin))(bytes);
  }

  /** It takes several writes, so `cat` does it, which would outlive the server. */
  private async writeLong(bytes: Buffer): Promise<void> {
    const stdio: number[] = [];
    let cat: ChildProcess;
    try {
      stdio.push(namelessFile(join(this.folder, 'line'), bytes));
      stdio.push(openFifo(join(this.folder, 'stdin'), 'write'), openFifo(join(this.folder, WRITER_LOCK), 'both'));
      cat = spawn('/bin/sh', ['-c', 'command -p cat'], { stdio, env: {} });
      await once(cat, 'spawn');
    } catch (error) {
      log.warn('A long line is written directly, as on a full disk', error);
      return await this.writeNow(bytes);
    } finally {
      for (const descriptor of stdio) closeSync(descriptor);
    }
    await once(cat, 'exit');
  }
}

/** Returns a descriptor from which the bytes can be read. The file has no name by the time that it has content. */
function namelessFile(path: string, bytes: Buffer): number {
  const writer = openSync(path, 'w', 0o600);
  const reader = openSync(path, 'r');
  try {
    rmSync(path);
    writeFileSync(writer, bytes);
    return reader;
  } catch (error) {
    closeSync(reader);
    throw error;
  } finally {
    closeSync(writer);
  }
}
