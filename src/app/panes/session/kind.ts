// The session as a kind of pane, with the commands of its composer and its transcript.

import type { Command, SessionContext } from '../../commands/command.ts';
import { inSession } from '../../commands/command.ts';
import { SESSION_KIND } from '../../layout/tiling.ts';
import { hostOfKey } from '../../model/session.ts';
import type { PaneKind } from '../pane.ts';
import { SessionPane } from './session-pane.ts';
import { copyCodeBlock, copyReply } from './transcript/copy/replies.ts';
import { findInAll } from './transcript/search/find-all.ts';

export const sessionKind: PaneKind & { readonly commands: readonly Command[] } = {
  name: SESSION_KIND,
  // The draft and the scroll position outlast a switch to another session.
  outlivesSlot: true,
  open(ui, { key }) {
    const session = ui.hosts.get(key);
    return session && new SessionPane(ui, session);
  },
  isGone: ({ hosts }, { key }) => hosts.isGone(key),
  hostOf: ({ key }) => hostOfKey(key),
  commands: [
    {
      id: 'search-sent',
      title: 'Search the messages sent from this folder',
      group: 'Conversation',
      direct: ['ctrl+r'],
      run: inSession(({ pane }) => pane.composer.searchHistory()),
    },
    {
      id: 'edit-draft',
      title: 'Write the message, or edit a plan, in $EDITOR',
      group: 'Conversation',
      direct: ['ctrl+g'],
      run: inSession(({ pane }) => pane.composer.openEditor()),
    },
    {
      id: 'paste-image',
      title: 'Attach the image on the clipboard',
      group: 'Conversation',
      direct: ['ctrl+v'],
      run: inSession(({ pane }) => pane.composer.pasteImage()),
    },
    {
      id: 'copy-mode',
      title: 'Select text, or press things, with the keyboard',
      group: 'Transcript',
      keys: ['['],
      run: inSession(({ pane }) => void pane.transcript.enterCopyMode()),
    },
    {
      id: 'page-up',
      title: 'Scroll up a page',
      group: 'Transcript',
      keys: ['pageup'],
      run: inSession(({ pane }) => pane.transcript.pageUp()),
    },
    {
      id: 'open-all',
      title: 'Open or fold all tool calls and thinking',
      group: 'Transcript',
      direct: ['ctrl+o'],
      run: inSession(({ pane }) => pane.transcript.toggleAll()),
    },
    {
      id: 'find',
      title: 'Find in this session',
      group: 'Transcript',
      keys: ['/'],
      run: inSession(({ pane }) => pane.transcript.search()),
    },
    { id: 'find-all', title: 'Find in all sessions', group: 'Transcript', keys: ['f'], run: findInAll },
    {
      id: 'copy-reply',
      title: 'Copy the last reply, or with /copy 2 the one before',
      group: 'Transcript',
      keys: ['y'],
      slash: ['copy'],
      run: inSession(copyReply),
    },
    { id: 'copy-code', title: 'Copy a code block', group: 'Transcript', keys: ['Y'], run: inSession(copyCodeBlock) },
    {
      id: 'take-back',
      title: 'Take back the last queued message',
      group: 'Conversation',
      run: inSession(takeBackLast),
    },
    {
      id: 'resend',
      title: 'Send unsent messages again',
      group: 'Conversation',
      slash: ['resend'],
      run: inSession(resend),
    },
  ],
};

async function takeBackLast({ ui, session, pane }: SessionContext): Promise<void> {
  const message = session.state?.queue.at(-1);
  if (message) await pane.composer.takeBack(message);
  else ui.toast('No message is queued.');
}

async function resend({ ui, session }: SessionContext): Promise<void> {
  const unsent = session.state?.items.filter((item) => item.kind === 'message' && item.delivery === 'unsent') ?? [];
  if (unsent.length === 0) ui.toast('No message is waiting to be sent again.');
  for (const { id } of unsent) await session.call('resend', { id });
}
