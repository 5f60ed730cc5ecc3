// Staging of a whole journal at once, for an import or a fork.

import { existsSync, readdirSync, renameSync } from 'node:fs';
import { copyFile, cp, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import PQueue from 'p-queue';
import type { SessionState } from '../session/state.ts';
import { logFailure } from '../system/log.ts';
import { makeFolder, PRIVATE_FILE, syncPath } from './files.ts';
import { Journal } from './journal.ts';

/** Files written at once. The waits for the disk overlap, and the pool keeps a thread for others. */
const WRITES_AT_ONCE = 3;

/**
 * A journal that is made in bulk, for an import or a fork. It is written in the background, outside the store's
 * journals, and then moved in by one rename, so a crash leaves all of the session or none of it.
 */
export class StagedJournal extends Journal {
  private readonly unwritten = new Map<string, string>();
  private readonly saves = new PQueue({ concurrency: 1 });
  /** The first failed write. The files then have a gap, so every later save fails too. */
  private failure: Error | undefined;

  constructor(folder: string, state: SessionState) {
    super(folder, state.info);
    makeFolder(folder);
    this.beginPage(state);
  }

  /** Takes the pages before `page` from another journal, with its long results. */
  async copyPagesFrom(source: Journal, page: number): Promise<void> {
    for (let earlier = 0; earlier < page; earlier++) {
      await copyFile(source.pathOf(earlier), this.pathOf(earlier));
      this.extendFile(this.pathOf(earlier), '');
    }
    const results = join(source.folder, 'results');
    if (existsSync(results)) await cp(results, join(this.folder, 'results'), { recursive: true });
  }

  /** Puts on the disk all that has been gathered. */
  save(): Promise<void> {
    return this.saves.add(async () => {
      if (this.failure) throw this.failure;
      const writes = new PQueue({ concurrency: WRITES_AT_ONCE });
      const results = [...this.unwritten].map(([path, text]) =>
        writes.add(() => writeFile(path, text, { flag: 'a', mode: PRIVATE_FILE, flush: true })),
      );
      this.unwritten.clear();
      this.failure = (await Promise.allSettled(results)).find((result) => result.status === 'rejected')?.reason;
      if (this.failure) throw this.failure;
    });
  }

  /** Moves it, once saved, in among the store's journals. */
  publish(folder: string): void {
    syncPath(this.folder);
    renameSync(this.folder, folder);
    syncPath(dirname(folder));
  }

  /** Moves its saved pages before `page` into another journal, with its long results. */
  replacePagesOf(target: Journal, page: number): void {
    for (let earlier = 0; earlier < page; earlier++) renameSync(this.pathOf(earlier), target.pathOf(earlier));
    const [from, to] = [join(this.folder, 'results'), join(target.folder, 'results')];
    makeFolder(to);
    for (const name of existsSync(from) ? readdirSync(from) : []) renameSync(join(from, name), join(to, name));
    syncPath(target.folder);
  }

  async discard(): Promise<void> {
    await this.saves.onIdle();
    await rm(this.folder, { recursive: true, force: true });
  }

  protected override writeFile(path: string, content: string): void {
    this.unwritten.set(path, content);
    // A failure is thrown again by the last save.
    if (this.unwritten.size >= WRITES_AT_ONCE) this.save().catch(logFailure('debug', 'A staged journal was not saved'));
  }

  protected override extendFile(path: string, text: string): void {
    this.unwritten.set(path, (this.unwritten.get(path) ?? '') + text);
  }
}
