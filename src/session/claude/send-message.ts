// How a thread's `SendMessage` calls are taken over, so that Mullion asks about them and delivers them.
import { randomUUID } from 'node:crypto';
import type { HookJSONOutput, PermissionResult } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { AgentHost } from '../agent.ts';
import type { PermissionRequest } from './prompts/permission.ts';
import type { ToolInput } from './tools.ts';

const sendInput = z.object({ to: z.string(), message: z.unknown() });
/** Starts the address of a call that has been taken over. Its message is then the result for Claude to read. */
const DELIVERED = 'delivered-';

/**
 * Takes a `SendMessage` call over. A hook forces the call to be asked about, whatever the permission mode; the asking
 * hands it to the host and readdresses it to nobody; and a second hook turns the resulting error into a success.
 */
export class SendTakeover {
  constructor(private readonly host: AgentHost) {}

  claims(input: unknown, agentId: string | undefined): boolean {
    const to = sendInput.safeParse(input).data?.to;
    // To a subagent, `main` is its own conversation, whatever a session is named.
    return to !== undefined && !(agentId && to === 'main') && this.host.claimsSend(to);
  }

  beforeCall(input: unknown, agentId: string | undefined): HookJSONOutput {
    return this.claims(input, agentId)
      ? { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask' } }
      : {};
  }

  async decide(input: ToolInput, { signal, toolUseID }: PermissionRequest): Promise<PermissionResult> {
    const { to, message } = sendInput.parse(input);
    const text = typeof message === 'string' ? message : JSON.stringify(message);
    const verdict = await this.host.send({ callId: toolUseID, to, message: text }, signal);
    if (verdict.outcome === 'refused') return { behavior: 'deny', message: verdict.reason };
    return {
      behavior: 'allow',
      updatedInput: { to: `${DELIVERED}${randomUUID()}`, message: verdict.note, summary: 'Delivered' },
    };
  }

  afterCall(input: unknown): HookJSONOutput {
    const { to = '', message } = sendInput.safeParse(input).data ?? {};
    if (!to.startsWith(DELIVERED) || !z.uuid().safeParse(to.slice(DELIVERED.length)).success) return {};
    return { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { success: true, message } } };
  }
}
