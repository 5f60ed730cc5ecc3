// `state.json`: the index of sessions, the trusted folders and the layout.
import { join } from 'node:path';
import * as z from 'zod';
import type { SessionInfo } from '../session/state.ts';
import { parseJson } from '../text/json.ts';
import { readText, refuseNewer, replaceDamaged, writeDurably } from './files.ts';

/** The store's version. Every change to any of its formats raises it, so it alone decides whether a store opens. */
export const STATE_VERSION = 1;

const version = z.literal(STATE_VERSION);
const infoShape = z.object({ id: z.string(), name: z.string(), cwd: z.string(), closed: z.boolean() });
/** An index of the journals, which are the record. It spares opening those of closed sessions. */
const sessions = z.record(
  z.string(),
  z.custom<SessionInfo>((info) => infoShape.safeParse(info).success),
);
const trusted = z.array(z.string());
const layout = z.unknown().optional();

const stateSchema = z.object({ version, sessions, trusted, layout });

export type StoredState = z.infer<typeof stateSchema>;

export const emptyState = (): StoredState => ({ version: STATE_VERSION, sessions: {}, trusted: [] });

const salvagedState = z
  .object({
    version: version.catch(STATE_VERSION),
    sessions: sessions.catch(() => ({})),
    trusted: trusted.catch(() => []),
    layout,
  })
  .catch(emptyState);

/** lowdb's adapter for `state.json`. Unlike its own, it flushes each write and survives a damaged file. */
export class StateFile {
  readonly path: string;

  constructor(
    folder: string,
    private readonly onRepair: (notice: string) => void = () => {},
  ) {
    this.path = join(folder, 'state.json');
  }

  /** Changes nothing, so it needs no lock. */
  refuseIfNewer(): void {
    refuseNewer(this.path, Object(parseJson(readText(this.path) ?? '')).version, STATE_VERSION);
  }

  isDamaged(): boolean {
    const text = readText(this.path);
    return text !== undefined && !stateSchema.safeParse(parseJson(text)).success;
  }

  read(): StoredState | null {
    this.refuseIfNewer();
    const text = readText(this.path);
    if (text === undefined) return null;
    const json = parseJson(text);
    return stateSchema.safeParse(json).data ?? this.repair(salvagedState.parse(json));
  }

  write(state: StoredState): void {
    writeDurably(this.path, stateText(state));
  }

  private repair(state: StoredState): StoredState {
    const damaged = replaceDamaged(this.path, stateText(state));
    this.onRepair(
      `state.json was damaged. Every session is rebuilt from its journal, but the layout and the trusted folders may be lost. The damaged file is ${damaged}`,
    );
    return state;
  }
}

const stateText = (state: StoredState): string => `${JSON.stringify(state, null, 2)}\n`;
