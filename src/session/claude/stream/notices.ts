// Notices from Claude Code's stream: the user's hooks, model fallbacks, plan limits and an untrusted folder.
import * as z from 'zod';
import { resetTime } from '../../../text/format.ts';
import { parseJson } from '../../../text/json.ts';
import type { SessionEvent } from '../../events.ts';
import type { SessionState } from '../../state.ts';
import { type MessageOf, uuids } from './messages.ts';
import { retractionEvents } from './translate-content.ts';

type HookResponse = MessageOf<'system'> & { subtype: 'hook_response' };

const BLOCKING_EXIT_CODE = 2;
/** The hook's command comes in brackets, and the whole prompt after the reason. */
const BLOCKED_PROMPT = /^UserPromptSubmit operation blocked by hook:\s*(?:\[.*?\]: )?(.*?)\s*(?:\nOriginal prompt:|$)/s;

const blockingOutput = z.union([
  z.object({ decision: z.literal('block'), reason: z.string().default('') }).transform(({ reason }) => reason),
  z
    .object({
      hookSpecificOutput: z.object({
        permissionDecision: z.literal('deny'),
        permissionDecisionReason: z.string().default(''),
      }),
    })
    .transform(({ hookSpecificOutput }) => hookSpecificOutput.permissionDecisionReason),
]);

const haltingOutput = z.object({ continue: z.literal(false), stopReason: z.string().default('it gave no reason') });

/**
 * The notice for a hook that failed or objected. Nothing for a hook that went well, or that held up a prompt, which
 * Claude Code reports itself.
 */
export function hookNotice({ hook_name: name, outcome, exit_code, output = '' }: HookResponse): string | undefined {
  const verdict = parseJson(output);
  const halt = haltingOutput.safeParse(verdict).data?.stopReason;
  const objection = exit_code === BLOCKING_EXIT_CODE ? output : blockingOutput.safeParse(verdict).data;
  if ((halt ?? objection) !== undefined && name === 'UserPromptSubmit') return undefined;
  if (halt !== undefined) return `The ${name} hook stopped Claude: ${halt}`;
  if (objection !== undefined) return `The ${name} hook objected: ${objection}`;
  return outcome === 'error' ? `The ${name} hook failed: ${output.trim() || `exit code ${exit_code}`}` : undefined;
}

/**
 * The notice for a prompt that a hook blocked. Claude Code reports one as a notice, and again as a successful result.
 */
export function blockedPromptNotice(text: string): string | undefined {
  const reason = BLOCKED_PROMPT.exec(text)?.[1];
  return reason === undefined ? undefined : `The UserPromptSubmit hook blocked this message: ${reason}`;
}

const DISK_FULL = 'Claude Code could not save some of its own records, because the disk or its quota is full.';

const warning = z.discriminatedUnion('subtype', [
  z.object({
    subtype: z.literal(['model_refusal_fallback', 'model_refusal_no_fallback', 'model_consent_fallback']),
    content: z.string().min(1),
  }),
  z.object({ subtype: z.literal('session_writes_lost'), content: z.string().catch(DISK_FULL) }),
]);

/** A fallback that holds for the session, as one after a refusal does unless it was only a subagent’s. */
const modelFallback = z.object({ fallback_model: z.string(), scope: z.literal('session').optional() });

const refusal = z.object({ retracted_message_uuids: uuids });

/** Translates the messages that warn the user outside the course of a turn. */
export function warningEvents(raw: unknown): SessionEvent[] {
  const text = warning.safeParse(raw).data?.content;
  const retracted = retractionEvents(refusal.safeParse(raw).data?.retracted_message_uuids);
  if (!text) return retracted;
  const model = modelFallback.safeParse(raw).data?.fallback_model;
  const noticed: SessionEvent = { type: 'noticed', tone: 'warning', text };
  return [...retracted, noticed, ...(model ? [{ type: 'metered', patch: { model } } as const] : [])];
}

// How near a subscriber is to the limits of the plan.

type Limit = MessageOf<'rate_limit_event'>['rate_limit_info'];

/** The share of a limit from which to warn. Claude Code also warns when a fresh limit is merely being used fast. */
const WARNING_UTILIZATION = 0.7;

export function limitEvents(limit: Limit, { items }: SessionState): SessionEvent[] {
  const { status, resetsAt, isUsingOverage } = limit;
  if (!resetsAt) return [];
  if (status === 'rejected' && !isUsingOverage) return [{ type: 'limited', resetsAt: resetsAt * 1000 }];
  const warning = warningOf(limit);
  const text = `${warning} It resets on ${resetTime(resetsAt * 1000)}.`;
  const isNew = warning && !items.some((item) => item.kind === 'notice' && item.text === text);
  return isNew ? [{ type: 'noticed', tone: 'warning', text }] : [];
}

function warningOf({ status, utilization = 0 }: Limit): string | undefined {
  if (status === 'rejected') return 'A plan limit is reached, so Claude now draws on extra usage.';
  const isNear = status === 'allowed_warning' && utilization >= WARNING_UTILIZATION;
  // In steps of ten, because it is reported again at every change.
  return isNear ? `A plan limit is at least ${Math.floor(utilization * 10) * 10}% used.` : undefined;
}

const IGNORED_RULES = /^Ignoring .* this workspace has not been trusted/m;
const TRUST_ADVICE =
  'Claude Code ignores the permissions that this folder’s settings grant until it trusts the folder too. ' +
  'Run `claude` here once, or type /claude.';

/** The one warning that Claude Code writes only to stderr, and that explains prompts the user would not expect. */
export function stderrEvents(text: string, { items }: SessionState): SessionEvent[] {
  const isNew = IGNORED_RULES.test(text) && !items.some((item) => item.kind === 'notice' && item.text === TRUST_ADVICE);
  return isNew ? [{ type: 'noticed', tone: 'warning', text: TRUST_ADVICE }] : [];
}
