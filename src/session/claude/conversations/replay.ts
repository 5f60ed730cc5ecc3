import { inSlices } from '../../../system/time-slices.ts';
import { oneLine } from '../../../text/format.ts';
import { hasEnded } from '../../../workflow/fold.ts';
import type { Run, RunChange } from '../../../workflow/types.ts';
import type { SessionEvent } from '../../events.ts';
import type { SessionState } from '../../state.ts';
import type { MessageOf } from '../stream/messages.ts';
import { translateAssistant, translateUser } from '../stream/translate-content.ts';
import type { TaskMessage } from '../tasks/messages.ts';
import { translateTask } from '../tasks/translate.ts';
import type { Entry, Prompt } from './entries.ts';
import { isCompactCommand, messageOf } from './prompts.ts';
import { endOfRun, notificationIn, subagentMessages } from './tasks.ts';

export interface Transcriber {
  readonly state: SessionState;
  record(event: SessionEvent, at: number): void;
}

/** Given a run as it was launched, finds it as Mullion last saw it. */
export type RunFinder = (launched: Run) => Promise<Run | undefined>;

/** Records entries as the events that they would have been, had Mullion been listening. */
export async function replay(entries: readonly Entry[], into: Transcriber, findRun?: RunFinder): Promise<void> {
  const spoken = await inSpokenOrder(entries);
  await inSlices(spoken, (entry, index) => {
    const next = spoken[index + 1]?.body;
    for (const event of eventsOf(entry, next?.kind === 'prompt' ? next : undefined, into.state))
      into.record(event, entry.at);
    return entry.body.kind === 'results' && replayLaunch(entry.body.message, entry.at, into, findRun);
  });
  const last = entries.at(-1);
  if (last) into.record({ type: 'caught-up', entry: last.uuid }, last.at);
}

/** The entries that show. A `/compact` is written after the compaction that it asked for, and is put back before it. */
async function inSpokenOrder(entries: readonly Entry[]): Promise<Entry[]> {
  const spoken: Entry[] = [];
  await inSlices(entries, (entry) => {
    if (spoken.at(-1)?.body.kind === 'compacted' && isCompactCommand(entry)) spoken.splice(-1, 0, entry);
    else if (entry.body.kind !== 'hidden') spoken.push(entry);
  });
  return spoken;
}

function eventsOf({ uuid: entry, body }: Entry, next: Prompt | undefined, state: SessionState): SessionEvent[] {
  switch (body.kind) {
    case 'prompt': {
      const message = messageOf(body, next);
      return message ? [{ type: 'message-imported', message, entry }] : untypedEvents(body, state);
    }
    case 'assistant':
      return translateAssistant(body.message, state);
    case 'results':
      return translateUser(body.message, state);
    case 'error':
      return [{ type: 'noticed', tone: 'error', text: body.text }];
    case 'compacted':
      return [{ type: 'compacted', tokens: body.tokens, entry }];
    case 'hidden':
      return [];
  }
}

function untypedEvents({ text, isFromUser }: Prompt, state: SessionState): SessionEvent[] {
  const notification = notificationIn(text);
  if (notification) return taskEvents(notification, state);
  if (text.startsWith('[Request interrupted')) return [{ type: 'noticed', tone: 'info', text: 'Interrupted' }];
  if (!isFromUser) return [{ type: 'noticed', tone: 'info', text: oneLine(text.replace(/<\/?[\w-]+>/g, ' ')) }];
  // Compaction has a notice of its own.
  if (text.includes('Compacted (ctrl+o')) return [];
  return translateUser({ type: 'user', message: { content: text } }, state);
}

/** Adds the workflow, subagent or background command that a tool call set going. */
async function replayLaunch(
  result: MessageOf<'user'>,
  at: number,
  into: Transcriber,
  findRun?: RunFinder,
): Promise<void> {
  const [block] = result.message.content;
  if (typeof block !== 'object' || block.type !== 'tool_result' || !result.tool_use_result) return;
  const record = (events: readonly SessionEvent[], when = at): void => {
    for (const event of events) into.record(event, when);
  };
  for (const message of subagentMessages(result, block.tool_use_id)) record(taskEvents(message, into.state));
  record(translateTask(result, into.state));
  const item = into.state.items.findLast(({ id }) => id === block.tool_use_id);
  if (item?.kind !== 'tool' || !item.run) return;
  const end = await endOfRun(item.run);
  if (end) return record(taskEvents(end.message, into.state), end.at);
  const stored = await findRun?.(item.run);
  if (stored) record([{ type: 'run-changed', id: item.id, change: endingOf(stored) }], stored.haltedAt ?? Date.now());
}

/** A run that is still going in another session is stopped in this one. */
const endingOf = ({ status, agents, phases, tokens, error, description, outputFile }: Run): RunChange => ({
  kind: 'ended',
  status: hasEnded(status) ? status : 'stopped',
  facts: { phases, tokens, error, description, outputFile },
  agents,
});

const taskEvents = (message: TaskMessage, state: SessionState): SessionEvent[] =>
  translateTask({ type: 'system', ...message }, state);
