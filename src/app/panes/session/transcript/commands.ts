import { type Command, inPane } from '../../../commands/command.ts';
import type { Pane } from '../../../ui.ts';
import { copyCodeBlock, copyReply } from './copy/replies.ts';
import { findInAll } from './search/find-all.ts';

const group = 'Transcript';

export const transcriptCommands: readonly Command[] = [
  {
    id: 'copy-mode',
    title: 'Select text, or press things, with the keyboard',
    group,
    keys: ['['],
    run: inPane((pane) => void attend(pane).enterCopyMode()),
  },
  {
    id: 'page-up',
    title: 'Scroll up a page',
    group,
    keys: ['pageup'],
    run: inPane((pane) => pane.transcript.pageUp()),
  },
  {
    id: 'open-all',
    title: 'Open or fold all tool calls and thinking',
    group,
    direct: ['ctrl+o'],
    run: inPane((pane) => pane.transcript.toggleAll()),
  },
  { id: 'find', title: 'Find in this session', group, keys: ['/'], run: inPane((pane) => attend(pane).search()) },
  { id: 'find-all', title: 'Find in all sessions', group, keys: ['f'], run: findInAll },
  {
    id: 'copy-reply',
    title: 'Copy the last reply, or with /copy 2 the one before',
    group,
    keys: ['y'],
    slash: ['copy'],
    run: inPane(copyReply),
  },
  { id: 'copy-code', title: 'Copy a code block', group, keys: ['Y'], run: inPane(copyCodeBlock) },
  {
    id: 'take-back',
    title: 'Take back the last queued message',
    group: 'Conversation',
    run: inPane(takeBackLast),
  },
  { id: 'resend', title: 'Send unsent messages again', group: 'Conversation', slash: ['resend'], run: inPane(resend) },
];

/** A question that kept the keyboard would take keys meant for the transcript as answers. */
function attend({ strip, band, transcript }: Pane): Pane['transcript'] {
  strip.release();
  band.release();
  return transcript;
}

async function takeBackLast(pane: Pane): Promise<void> {
  const message = pane.session.state?.queue.at(-1);
  if (message) await pane.composer.takeBack(message);
  else pane.ui.toast('No message is queued.');
}

async function resend({ ui, session }: Pane): Promise<void> {
  const unsent = session.state?.items.filter((item) => item.kind === 'message' && item.delivery === 'unsent') ?? [];
  if (unsent.length === 0) ui.toast('No message is waiting to be sent again.');
  for (const { id } of unsent) await session.call('resend', { id });
}
