import { Refusal } from '../../system/refusal.ts';
import { type Command, inPane } from '../commands/command.ts';
import type { Pane } from '../ui.ts';

export const addFolderCommand: Command = {
  id: 'add-dir',
  title: 'Let Claude work in another folder too',
  group: 'Conversation',
  slash: ['add-dir'],
  run: inPane(addFolder),
};

async function addFolder({ session }: Pane, folder: string): Promise<void> {
  if (!folder) throw new Refusal('Name the folder, as in /add-dir ../api');
  await session.call('addFolder', { folder });
}
