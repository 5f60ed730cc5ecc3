import { SESSION_VARIABLE } from '../server/contract.ts';
import { runsInDaemon } from '../system/daemons.ts';
import { Refusal } from '../system/refusal.ts';

/** For what the server's own refusal of writes does not cover. A daemon that a session started is outside it. */
export function refuseInsideSession(action: string): void {
  if (process.env[SESSION_VARIABLE] && !runsInDaemon(SESSION_VARIABLE))
    throw new Refusal(`Can't ${action} from inside a Mullion session. Only the commands that read work here.`);
}
