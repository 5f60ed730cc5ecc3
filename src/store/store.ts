// The store: all that the server keeps on disk.
import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LowSync } from 'lowdb';
import { makeFolder, parseChecked, readText, replaceDamaged, withChecksum, writeDurably, writing } from './files.ts';
import { emptyState, STATE_VERSION, StateFile, type StoredState } from './state-file.ts';

/** The state folder: `state.json`, a folder of journals, and what clients have asked to have kept. */
export class Store {
  /** What had to be repaired, in words for the user. */
  readonly notices: string[] = [];
  private readonly database: LowSync<StoredState>;
  private key: string | undefined;

  constructor(readonly folder: string) {
    this.database = new LowSync(new StateFile(folder, (notice) => this.notices.push(notice)), emptyState());
    this.database.read();
    makeFolder(join(folder, 'journals'));
  }

  get state(): Readonly<StoredState> {
    return this.database.data;
  }

  /** The secret key for the hashes of sessions' variables. It is made on first use. */
  get hashKey(): string {
    const path = join(this.folder, 'hash.key');
    this.key ||= readText(path);
    if (!this.key) {
      const key = randomBytes(32).toString('hex');
      writeDurably(path, key);
      this.key = key;
    }
    return this.key;
  }

  /** Changes `state.json`. If the disk refuses, the change still holds in memory, and goes out with the next one. */
  update(change: (state: StoredState) => void): void {
    this.database.update(change);
  }

  journalIds(): string[] {
    const entries = readdirSync(join(this.folder, 'journals'), { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  }

  journalFolder(id: string): string {
    return join(this.folder, 'journals', id);
  }

  /** Saves a client's draft or history. A null deletes it. */
  setClientData(key: string, value: unknown): void {
    makeFolder(join(this.folder, 'client'));
    if (value === null || value === undefined) writing(() => rmSync(this.clientDataPath(key), { force: true }));
    else writeDurably(this.clientDataPath(key), clientDataText(key, value));
  }

  getClientData(key: string): unknown {
    const path = this.clientDataPath(key);
    const text = readText(path);
    if (text === undefined) return null;
    const stored = parseChecked(text.trimEnd()) as { value: unknown } | undefined;
    if (stored) return stored.value;
    const damaged = replaceDamaged(path, clientDataText(key, null));
    const notice = `A saved draft or history was damaged, and starts empty. The damaged file is ${damaged}`;
    if (!this.notices.includes(notice)) this.notices.push(notice);
    return null;
  }

  private clientDataPath(key: string): string {
    return join(this.folder, clientDataName(key));
  }
}

export const clientDataName = (key: string): string =>
  `client/${createHash('sha256').update(key).digest('hex').slice(0, 32)}.json`;

const clientDataText = (key: string, value: unknown): string => withChecksum({ version: STATE_VERSION, key, value });
