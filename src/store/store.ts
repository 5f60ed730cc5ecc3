import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LowSync } from 'lowdb';
import { z } from 'zod';
import type { SessionInfo } from '../session/state.ts';
import { parseJson } from '../text/json.ts';
import { keepDamaged, makeFolder, refuseNewer, writeDurably } from './files.ts';

export const STATE_VERSION = 1;

const stateSchema = z.object({
  version: z.literal(STATE_VERSION),
  /** An index of the journals, which are the record. It spares opening those of closed sessions. */
  sessions: z.record(
    z.string(),
    z.custom<SessionInfo>((info) => z.object({ id: z.string(), cwd: z.string() }).safeParse(info).success),
  ),
  trusted: z.array(z.string()),
  layout: z.unknown().optional(),
});

export type StoredState = z.infer<typeof stateSchema>;

/** The state folder: `state.json`, a folder of journals, and what clients have asked to have kept. */
export class Store {
  /** What had to be repaired, in words for the user. */
  readonly notices: string[] = [];
  private readonly database: LowSync<StoredState>;

  constructor(readonly folder: string) {
    const path = join(folder, 'state.json');
    const adapter = {
      read: (): StoredState | null => this.readState(path),
      write: (state: StoredState): void => writeDurably(path, `${JSON.stringify(state, null, 2)}\n`),
    };
    this.database = new LowSync(adapter, { version: STATE_VERSION, sessions: {}, trusted: [] });
    this.database.read();
    makeFolder(join(folder, 'journals'));
  }

  get state(): Readonly<StoredState> {
    return this.database.data;
  }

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

  /** A null forgets the key. */
  keep(key: string, value: unknown): void {
    makeFolder(join(this.folder, 'client'));
    if (value === null || value === undefined) rmSync(this.keptPath(key), { force: true });
    else writeDurably(this.keptPath(key), JSON.stringify({ version: STATE_VERSION, key, value }));
  }

  kept(key: string): unknown {
    const path = this.keptPath(key);
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).value : null;
  }

  private keptPath(key: string): string {
    return join(this.folder, 'client', `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.json`);
  }

  private readState(path: string): StoredState | null {
    if (!existsSync(path)) return null;
    const json = parseJson(new TextDecoder().decode(readFileSync(path)));
    refuseNewer(path, z.object({ version: z.number() }).safeParse(json).data?.version, STATE_VERSION);
    const parsed = stateSchema.safeParse(json);
    if (parsed.success) return parsed.data;
    this.notices.push(
      `state.json was damaged, so the sessions were rebuilt from their journals. It is kept as ${keepDamaged(path)}`,
    );
    return null;
  }
}
