import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import type { Gate } from '../../gate/gate.ts';
import { parseGate } from '../../gate/parse.ts';
import { type Environment, homeOf } from '../../system/paths.ts';
import { parseJson } from '../../text/json.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

export interface Kept {
  readonly stamp: string;
  readonly gate: Gate;
}

export interface Sent {
  readonly answer: string;
  readonly question: string;
  readonly label: string;
}

const MARK = 'workflow';
const KEPT = 'gate.json';
const SENT = 'sent.json';

const keptFile = z.object({ stamp: z.string(), gate: z.looseObject({}) });

/** Just after a restart a session has no environment yet, and that of the command that started the server stands in. */
export const environmentOf = (session: HostedSession): Environment => session.environment(process.env);

/** The folder that a workflow engine has marked for the session's conversation. Mullion never makes one. */
export function markedFolder(session: HostedSession): string | undefined {
  const { conversation, cwd } = session.info;
  if (!conversation) return undefined;
  const env = environmentOf(session);
  const root = env.WORKFLOWS_CONFIG_DIR || join(homeOf(env), '.config', 'workflows');
  const folder = resolve(cwd, root, 'conversations', conversation.replace(/[^\w-]/g, ''));
  return existsSync(join(folder, MARK)) ? folder : undefined;
}

export function readKept(session: HostedSession): Kept | undefined {
  const folder = markedFolder(session);
  if (!folder || !existsSync(join(folder, KEPT))) return undefined;
  const kept = keptFile.safeParse(parseJson(new TextDecoder().decode(readFileSync(join(folder, KEPT))))).data;
  const gate = kept && parseGate(JSON.stringify(kept.gate));
  return gate && { stamp: kept.stamp, gate };
}

export const writeKept = (session: HostedSession, kept: Kept | null): void =>
  write(session, KEPT, kept && { stamp: kept.stamp, gate: JSON.parse(kept.gate.json) });

export const writeSent = (session: HostedSession, sent: Sent | null): void => write(session, SENT, sent);

/** These files serve other programs, so one that can't be written is logged and holds up nothing. */
function write(session: HostedSession, name: string, value: object | null): void {
  const folder = markedFolder(session);
  try {
    if (folder) writeFileSync(join(folder, name), JSON.stringify(value), { fsync: false, timeout: 0 });
  } catch (error) {
    console.error(error);
  }
}
