import { type Command, inPane } from '../commands/command.ts';

export const backgroundCommand: Command = {
  id: 'background',
  title: 'Move the running command or subagent to the background',
  group: 'Conversation',
  keys: ['B'],
  run: inPane(({ session }) => session.call('moveToBackground', {})),
};
