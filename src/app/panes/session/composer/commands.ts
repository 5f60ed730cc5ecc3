import { type Command, inPane } from '../../../commands/command.ts';

export const composerCommands: readonly Command[] = [
  {
    id: 'search-sent',
    title: 'Search the messages sent from this folder',
    group: 'Conversation',
    direct: ['ctrl+r'],
    run: inPane(({ composer }) => composer.searchHistory()),
  },
  {
    id: 'edit-draft',
    title: 'Write the message, or edit a plan, in $EDITOR',
    group: 'Conversation',
    direct: ['ctrl+g'],
    run: inPane(({ composer }) => composer.openEditor()),
  },
  {
    id: 'paste-image',
    title: 'Attach the image on the clipboard',
    group: 'Conversation',
    direct: ['ctrl+v'],
    run: inPane(({ composer }) => composer.pasteImage()),
  },
];
