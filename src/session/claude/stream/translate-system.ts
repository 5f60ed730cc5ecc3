// Translates `system` messages: a turn's start, compaction, retries, the permission mode and notices.
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { resetTime } from '../../../text/format.ts';
import type { SessionEvent } from '../../events.ts';
import type { Tone } from '../../items.ts';
import type { PermissionMode, SessionState } from '../../state.ts';
import type { MessageOf } from './messages.ts';
import { blockedPromptNotice, hookNotice } from './notices.ts';

type SystemMessage<Subtype = string> = MessageOf<'system'> & { subtype: Subtype };
type Notice = Extract<SessionEvent, { type: 'noticed' }>;

export function translateSystem(message: MessageOf<'system'>, state: SessionState): SessionEvent[] {
  switch (message.subtype) {
    case 'init':
      return openTurn(message, state);
    case 'session_state_changed':
      return (message.state !== 'idle') === state.busy ? [] : [{ type: 'busy', busy: !state.busy }];
    case 'status':
      return [...compactionEvents(message, state), ...modeEvents(message.permissionMode, state)];
    case 'compact_boundary':
      return [{ type: 'compacted', tokens: message.compact_metadata?.post_tokens, entry: message.uuid }];
    case 'api_retry':
      return [{ type: 'activity', activity: retryText(message) }];
    case 'background_tasks_changed':
      return [{ type: 'pending', patch: { background: message.tasks.filter(isUserTask).length } }];
    case 'model_fallback':
      return notice('warning', message.content);
    case 'local_command_output':
      return notice('info', message.content);
    case 'informational':
      // Claude Code's own UI keeps the lowest level out of sight too.
      if (message.level === 'info' || blockedPromptNotice(message.content)) return [];
      return notice(message.level === 'warning' ? 'warning' : 'info', message.content);
    case 'notification':
      return notice('warning', notificationText(message)).filter((event) => isNewInTurn(event, state));
    case 'hook_response':
      return notice('warning', hookNotice(message) ?? '').filter((event) => isNewInTurn(event, state));
  }
}

/**
 * Translates `init`, which opens every turn. Its id is the one to resume, also after `/clear`, whose own message names
 * another.
 */
function openTurn(
  { session_id: conversation, model, permissionMode }: SystemMessage<'init'>,
  state: SessionState,
): SessionEvent[] {
  const events: SessionEvent[] = [{ type: 'turn-started' }, ...modeEvents(permissionMode, state)];
  if (conversation !== state.info.conversation) events.push({ type: 'configured', patch: { conversation } });
  if (model && model !== state.meters.model) events.push({ type: 'metered', patch: { model } });
  return events;
}

/**
 * Records the permission mode. One that changes in mid-session, as when a plan is accepted, is the one to start in next
 * time.
 */
export function modeEvents(mode: PermissionMode | undefined, { meters }: SessionState): SessionEvent[] {
  if (!mode || mode === meters.mode) return [];
  const metered: SessionEvent = { type: 'metered', patch: { mode } };
  return meters.mode ? [metered, { type: 'configured', patch: { permissionMode: mode } }] : [metered];
}

const ambientTask = z.object({ ambient: z.literal(true) });

/**
 * Whether a task counts as work. An ambient one is Claude Code's own housekeeping, which would keep a session awake for
 * ever.
 */
const isUserTask = (task: unknown): boolean => !ambientTask.safeParse(task).success;

const COMPACTING = 'Compacting the conversation';

function compactionEvents({ status, compact_error }: SystemMessage<'status'>, state: SessionState): SessionEvent[] {
  if (status === 'compacting') return [{ type: 'activity', activity: COMPACTING }];
  const over: SessionEvent[] = state.activity === COMPACTING ? [{ type: 'activity', activity: null }] : [];
  return compact_error ? [...over, ...notice('error', `Compaction failed: ${compact_error}`)] : over;
}

function retryText({ attempt, max_retries, error_status, error, usage_limit }: SystemMessage<'api_retry'>): string {
  if (usage_limit) return `Waiting for a plan limit to reset on ${resetTime(usage_limit.resets_at * 1000)}`;
  const cause = [error_status, error?.replaceAll('_', ' ')].filter(Boolean).join(' ');
  return `Retrying, ${attempt} of ${max_retries} (${cause})`;
}

/** Clears a retry's activity when tokens arrive, which shows that a request got through. */
export const retryEndEvents = ({ activity }: SessionState): SessionEvent[] =>
  activity && activity !== COMPACTING ? [{ type: 'activity', activity: null }] : [];

/**
 * A notification's text, or none. A failed hook has a notice that says more, and a key of Claude Code's own UI does
 * nothing here.
 */
const notificationText = ({ key, text, priority }: SystemMessage<'notification'>): string =>
  priority === 'low' || key === 'stop-hook-error' ? '' : text.replace(/ · ctrl\+\w to .*$/, '');

/** Whether this turn has yet to show the notice. A broken hook fails at every tool call. */
const isNewInTurn = ({ text }: Notice, { items, turn }: SessionState): boolean =>
  !turn || !items.some((item) => item.kind === 'notice' && item.text === text && item.at >= turn.startedAt);

const notice = (tone: Tone, text: string): Notice[] =>
  text ? [{ type: 'noticed', tone, text: stripVTControlCharacters(text).trim() }] : [];
