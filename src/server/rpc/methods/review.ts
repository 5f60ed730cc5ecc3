// The methods behind the review of a session's change.
import * as z from 'zod';
import { Refusal } from '../../../system/refusal.ts';
import type { HostedSession } from '../../sessions/hosted-session.ts';
import { folderToTrust, isTrusted } from '../../sessions/trust.ts';
import { type Checkout, checkoutOf, fileDiff } from '../../worktrees/changes.ts';
import { type Call, sessionMethod } from './define.ts';

export const changeMethods = {
  changedFiles: sessionMethod('read', {}, async (session, _, call) =>
    session.changes.measure(await trustedCheckout(session, call)),
  ),

  fileDiff: sessionMethod('read', { path: z.string() }, async (session, { path }, call) =>
    fileDiff(await trustedCheckout(session, call), path),
  ),
};

/** A repository's own config can make git run commands. */
async function trustedCheckout(session: HostedSession, { sessions, caller }: Call): Promise<Checkout> {
  const env = session.environment(caller.env);
  if (!(await isTrusted(sessions, folderToTrust(session.info), env))) throw new Refusal('Trust this folder first.');
  return checkoutOf(session.info, env);
}
