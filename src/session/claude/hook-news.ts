// What the user's own hooks did, where it changed the course of a turn.
import * as z from 'zod';
import { parseJson } from '../../text/json.ts';
import type { MessageOf } from './messages.ts';

type HookResponse = MessageOf<'system'> & { subtype: 'hook_response' };

const BLOCKING_EXIT_CODE = 2;
/** The hook's command comes in brackets, and the whole prompt after the reason. */
const BLOCKED_PROMPT = /^UserPromptSubmit operation blocked by hook:\s*(?:\[.*?\]: )?(.*?)\s*(?:\nOriginal prompt:|$)/s;

const blockingVerdict = z.union([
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

const haltingVerdict = z.object({ continue: z.literal(false), stopReason: z.string().default('it gave no reason') });

/** Nothing for a hook that went well, or that held up a prompt, which Claude Code reports itself. */
export function hookNews({ hook_name: name, outcome, exit_code, output = '' }: HookResponse): string | undefined {
  const verdict = parseJson(output);
  const halt = haltingVerdict.safeParse(verdict).data?.stopReason;
  const objection = exit_code === BLOCKING_EXIT_CODE ? output : blockingVerdict.safeParse(verdict).data;
  if ((halt ?? objection) !== undefined && name === 'UserPromptSubmit') return undefined;
  if (halt !== undefined) return `The ${name} hook stopped Claude: ${halt}`;
  if (objection !== undefined) return `The ${name} hook objected: ${objection}`;
  return outcome === 'error' ? `The ${name} hook failed: ${output.trim() || `exit code ${exit_code}`}` : undefined;
}

/** Claude Code reports a blocked prompt as a notice, and again as a successful result. */
export function blockedPromptNews(text: string): string | undefined {
  const reason = BLOCKED_PROMPT.exec(text)?.[1];
  return reason === undefined ? undefined : `The UserPromptSubmit hook blocked this message: ${reason}`;
}
