// Claude Code's own dialogs, and the progress of a sign-in command, as questions for the band.
import { stripVTControlCharacters } from 'node:util';
import type { Options, SDKAuthStatusMessage, UserDialogResult } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { Choice, Step } from '../../../question/question.ts';
import type { AgentHost } from '../../agent.ts';
import { maybe, uuids } from '../stream/messages.ts';
import { retractionEvents } from '../stream/translate-content.ts';

const text = maybe(z.string());
const payloadSchema = z.object({
  modelName: text,
  overagesEnabled: maybe(z.boolean()),
  originalModel: text,
  fallbackModel: text,
  guidanceText: text,
  retractedMessageUuids: uuids,
});

interface Dialog {
  readonly summary: string;
  readonly step: Omit<Step, 'choices'>;
  /** Each row has its words and the result that Claude Code gets. */
  readonly yes: readonly [head: string, result: string];
  readonly no: readonly [head: string, result: string];
}

/** By kind. Claude Code sends only the kinds that its host declares. */
const DIALOGS: Readonly<Record<string, (payload: z.infer<typeof payloadSchema>) => Dialog>> = {
  fable_overage_consent_prompt: ({ modelName = 'this model', overagesEnabled }) => ({
    summary: `asks whether to spend usage credits on ${modelName}`,
    step: {
      title: `Spend usage credits on ${modelName}?`,
      statement: `Your plan does not cover it now. ${overagesEnabled ? 'Credits are billed on top of the plan.' : 'Credits are billed on top of the plan, and may first need turning on at claude.ai.'}`,
    },
    yes: ['Yes, now and in later sessions', 'consent'],
    no: ['No, switch to another model', 'switch_default'],
  }),
  refusal_fallback_prompt: ({ originalModel = 'The model', fallbackModel = 'another model', guidanceText }) => ({
    summary: `asks whether to retry on ${fallbackModel}`,
    step: { title: `${originalModel} declined this request. Retry on ${fallbackModel}?`, statement: guidanceText },
    yes: ['Yes, switch the session to it', 'retry_fallback'],
    no: ['No, end the turn', 'cancelled'],
  }),
};

export const dialogOptions = (host: AgentHost): Pick<Options, 'onUserDialog' | 'supportedDialogKinds'> => ({
  supportedDialogKinds: Object.keys(DIALOGS),
  async onUserDialog(request, { signal }): Promise<UserDialogResult> {
    const payload = payloadSchema.parse(request.payload);
    const dialog = DIALOGS[request.dialogKind]?.(payload);
    if (!dialog) return { behavior: 'cancelled' };
    const { summary, step, yes, no } = dialog;
    const choices: Choice[] = [
      { key: 'y', word: 'yes', head: yes[0], verdict: 'allow' },
      { key: 'n', word: 'no', head: no[0], verdict: 'deny' },
    ];
    const answer = await host.ask({ kind: 'consent', summary, steps: [{ ...step, choices }] }, signal);
    for (const event of retractionEvents(payload.retractedMessageUuids)) host.record(event);
    return answer
      ? { behavior: 'completed', result: (answer[0]?.keys[0] === 'y' ? yes : no)[1] }
      : { behavior: 'cancelled' };
  },
});

/** Shows what a command such as `awsAuthRefresh` prints, usually an address and a code, for as long as it runs. */
export function authStatusHandler(host: AgentHost): (status: SDKAuthStatusMessage) => void {
  let shown: AbortController | undefined;
  // The last status comes again with the answer to `initialize`.
  let reported: string | undefined;
  return ({ isAuthenticating, output, error }) => {
    shown?.abort();
    if (!isAuthenticating && error && error !== reported)
      host.record({ type: 'noticed', tone: 'error', text: `Signing in failed: ${stripVTControlCharacters(error)}` });
    reported = isAuthenticating ? undefined : error;
    // While the command runs, `error` is only its standard error, where some print their prompt.
    const printed = stripVTControlCharacters([...output, error ?? ''].join('\n')).trim();
    if (!isAuthenticating || !printed) return;
    shown = new AbortController();
    const step: Step = {
      title: 'Claude Code is waiting for you to sign in',
      details: [{ kind: 'text', text: printed }],
      choices: [{ key: 'h', word: 'hide', head: 'Hide this' }],
    };
    void host.ask({ kind: 'consent', summary: 'is waiting for you to sign in', steps: [step] }, shown.signal);
  };
}
