// Checks a request for a new session, and works out what that session will be.
import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import * as z from 'zod';
import { hashEnvironment, profileOf } from '../../session/environment.ts';
import { checkName, nameFrom } from '../../session/naming.ts';
import { EFFORTS, PERMISSION_MODES, type SessionInfo } from '../../session/state.ts';
import { repositoryOf } from '../../system/git.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';
import { checkNewSubThread } from '../threads/membership.ts';
import { resolveFolder } from './folders.ts';
import type { Sessions } from './registry.ts';
import { grantTrust, isTrusted } from './trust.ts';

export const createOptions = z.object({
  /** Relative to the caller's folder, or to the home folder with `~`. A sub-thread's defaults to its thread's. */
  cwd: z.string().optional(),
  name: z.string().optional(),
  model: z.string().optional(),
  permissionMode: z.enum(PERMISSION_MODES).optional(),
  effort: z.enum(EFFORTS).optional(),
  args: z.array(z.string()).optional(),
  worktree: z.boolean().optional(),
  resume: z.string().optional(),
  continue: z.boolean().optional(),
  /** Go on with a copy of the conversation that `resume` or `continue` names. */
  fork: z.boolean().optional(),
  under: z.string().optional(),
  /** In a folder that is not trusted yet: trust it, refuse, or have the session ask. */
  trust: z.enum(['grant', 'require', 'ask']),
});

export type CreateOptions = z.infer<typeof createOptions>;

export const wantsHistory = (options: CreateOptions): boolean =>
  options.resume !== undefined || options.continue === true;

/** Passed on at every start, these would break the protocol or put a second writer on a conversation. */
const OWN_FLAGS =
  /^(-p|-c|-r|-w|--(print|continue|resume|session-id|fork-session|worktree|input-format|output-format|permission-prompt-tool))(=|$)/;
const BYPASS_FLAGS = /^--(allow-)?dangerously-skip-permissions$/;

export async function describeSession(
  sessions: Sessions,
  options: CreateOptions,
  caller: Pick<Caller, 'env' | 'cwd' | 'umask'>,
): Promise<SessionInfo> {
  const { args = [], permissionMode = null } = options;
  const ownFlag = args.find((arg) => OWN_FLAGS.test(arg));
  if (ownFlag)
    throw new Refusal(`Mullion sets ${ownFlag} itself, so it can’t be passed on. See \`mullion new --help\`.`);
  if (options.fork && !wantsHistory(options)) throw new Refusal('--fork needs --resume or --continue.');
  if (options.name !== undefined) checkName(options.name, sessions.names());

  const lead = options.under === undefined ? undefined : sessions.find(options.under);
  const cwd = resolveFolder(options.cwd ?? lead?.info.cwd ?? '.', caller);
  const group = (await repositoryOf(cwd))?.main ?? cwd;
  const thread = lead ? checkNewSubThread(sessions, lead.id, group) : null;
  if (options.trust === 'grant') grantTrust(sessions.store, cwd);
  if (options.trust === 'require' && !(await isTrusted(sessions, cwd, caller.env)))
    throw new Refusal(
      `${cwd} is not trusted. Claude Code would run the hooks and MCP servers that it configures. Add --trust to allow that.`,
    );

  return {
    id: newSessionId(),
    name: options.name ?? nameFrom(basename(cwd)) ?? 'session',
    named: options.name !== undefined,
    createdAt: Date.now(),
    cwd,
    group,
    worktree: null,
    umask: caller.umask,
    ...profileOf(caller.env, caller.cwd),
    envHashes: hashEnvironment(caller.env, sessions.store.hashKey),
    model: options.model ?? null,
    effort: options.effort ?? null,
    permissionMode,
    mayBypass: permissionMode === 'bypassPermissions' || args.some((arg) => BYPASS_FLAGS.test(arg)),
    args,
    conversation: null,
    thread,
    closed: false,
  };
}

/** It starts with a letter, so that no parser takes it for a number. */
export const newSessionId = (): string => `s${randomBytes(5).toString('hex')}`;
