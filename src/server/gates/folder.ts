import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import type { Gate } from '../../gate/gate.ts';
import { parseGate } from '../../gate/parse.ts';
import { parseJson } from '../../text/json.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { markedFolder } from './mark.ts';

export interface Kept {
  readonly stamp: string;
  readonly gate: Gate;
}

export interface Sent {
  readonly answer: string;
  readonly question: string;
  readonly label: string;
}

const KEPT = 'gate.json';
const SENT = 'sent.json';

const keptFile = z.object({ stamp: z.string(), gate: z.looseObject({}) });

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
