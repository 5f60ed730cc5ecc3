// The files that Mullion shares with a workflow engine: its mark on a conversation, `gate.json` and `sent.json`.
import { existsSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import { parseGate } from '../../gate/extract.ts';
import type { Gate } from '../../gate/gate.ts';
import { log } from '../../system/log.ts';
import { type Environment, homeOf } from '../../system/paths.ts';
import { parseJson } from '../../text/json.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** Where a workflow engine runs, which decides where it keeps its files. */
export interface EngineContext {
  readonly env: Environment;
  readonly cwd: string;
}

const MARK = 'workflow';

export const engineContextOf = (session: HostedSession): EngineContext => ({
  env: session.env.current,
  cwd: session.info.cwd,
});

/** The folder that a workflow engine has marked for the session's conversation. */
export function markedFolder(session: HostedSession): string | undefined {
  const { conversation } = session.info;
  const folder = conversation && folderOf(engineContextOf(session), conversation);
  return folder && existsSync(join(folder, MARK)) ? folder : undefined;
}

/** The mark goes by the conversation's id, and a copy has a new one. */
export async function copyMark(engine: EngineContext, source: string, copy: string): Promise<void> {
  const mark = join(folderOf(engine, source), MARK);
  if (existsSync(mark)) await cp(mark, join(folderOf(engine, copy), MARK));
}

function folderOf({ env, cwd }: EngineContext, conversation: string): string {
  const root = env.WORKFLOWS_CONFIG_DIR || join(homeOf(env), '.config', 'workflows');
  return resolve(cwd, root, 'conversations', conversation.replace(/[^\w-]/g, ''));
}

export interface SavedGate {
  readonly stamp: string;
  readonly gate: Gate;
}

export interface Sent {
  readonly answer: string;
  readonly question: string;
  readonly label: string;
}

const SAVED = 'gate.json';
const SENT = 'sent.json';

const savedFile = z.object({ stamp: z.string(), gate: z.looseObject({}) });

export function readSavedGate(session: HostedSession): SavedGate | undefined {
  const folder = markedFolder(session);
  if (!folder || !existsSync(join(folder, SAVED))) return undefined;
  const saved = savedFile.safeParse(parseJson(new TextDecoder().decode(readFileSync(join(folder, SAVED))))).data;
  const gate = saved && parseGate(JSON.stringify(saved.gate));
  return gate && { stamp: saved.stamp, gate };
}

export const writeSavedGate = (session: HostedSession, saved: SavedGate | null): void =>
  write(session, SAVED, saved && { stamp: saved.stamp, gate: JSON.parse(saved.gate.json) });

export const writeSent = (session: HostedSession, sent: Sent | null): void => write(session, SENT, sent);

/** These files serve other programs, so one that can't be written is logged and holds up nothing. */
function write(session: HostedSession, name: string, value: object | null): void {
  const folder = markedFolder(session);
  try {
    if (folder) writeFileSync(join(folder, name), JSON.stringify(value), { fsync: false, timeout: 0 });
  } catch (error) {
    log.warn(`Can't write ${name} for a workflow engine`, error);
  }
}
