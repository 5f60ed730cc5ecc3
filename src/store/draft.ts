import { existsSync, readdirSync, renameSync } from 'node:fs';
import { copyFile, cp, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { SessionState } from '../session/state.ts';
import { makeFolder, PRIVATE_FILE, syncPath } from './files.ts';
import { Journal } from './journal.ts';

/** Files written at once. The waits for the disk overlap, and the thread pool is not filled for long. */
const WRITES_AT_ONCE = 8;

/**
 * A journal that is made in bulk, for an import or a fork. It is gathered in memory, written outside the store's
 * journals and then moved in by one rename, so a crash leaves all of the session or none of it.
 */
export class DraftJournal extends Journal {
  private readonly unwritten = new Map<string, string>();

  constructor(folder: string, state: SessionState) {
    super(folder, state.info);
    makeFolder(folder);
    this.beginPage(state);
  }

  /** Takes the pages before `page` from another journal, with its long results. */
  async inherit(source: Journal, page: number): Promise<void> {
    for (let earlier = 0; earlier < page; earlier++) {
      await copyFile(source.pathOf(earlier), this.pathOf(earlier));
      this.extendFile(this.pathOf(earlier), '');
    }
    const results = join(source.folder, 'results');
    if (existsSync(results)) await cp(results, join(this.folder, 'results'), { recursive: true });
  }

  /** Puts on the disk all that has been gathered. */
  async save(): Promise<void> {
    const files = this.unwritten.entries();
    const writeRest = async (): Promise<void> => {
      for (const [path, text] of files) await writeFile(path, text, { flag: 'a', mode: PRIVATE_FILE, flush: true });
    };
    await Promise.all(Array.from({ length: WRITES_AT_ONCE }, writeRest));
    this.unwritten.clear();
  }

  /** Moves a saved draft to its place among the journals. */
  publish(folder: string): void {
    syncPath(this.folder);
    renameSync(this.folder, folder);
    syncPath(dirname(folder));
  }

  /** Moves a saved draft's pages before `page` into another journal, with its long results. */
  bequeath(heir: Journal, page: number): void {
    for (let earlier = 0; earlier < page; earlier++) renameSync(this.pathOf(earlier), heir.pathOf(earlier));
    const [from, to] = [join(this.folder, 'results'), join(heir.folder, 'results')];
    makeFolder(to);
    for (const name of existsSync(from) ? readdirSync(from) : []) renameSync(join(from, name), join(to, name));
    syncPath(heir.folder);
  }

  discard(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  protected override writeFile(path: string, content: string): void {
    this.unwritten.set(path, content);
  }

  protected override extendFile(path: string, text: string): void {
    this.unwritten.set(path, (this.unwritten.get(path) ?? '') + text);
  }
}
