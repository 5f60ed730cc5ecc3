import { Refusal } from '../../system/refusal.ts';
import { editExternally } from '../composer/external-editor.ts';
import type { Ui } from '../ui.ts';
import type { Answering } from './answering.ts';

/** The command whose key does this while a question has the keyboard. */
export const AMEND_COMMAND = 'edit-draft';

/** Lets the user change what is being decided in their own editor. The question stays open. */
export async function amend(ui: Pick<Ui, 'handOver'>, answering: Answering, text: string): Promise<void> {
  const edited = await ui.handOver(() => editExternally(text.replace(/\n$/, ''), process.env));
  if (!edited.trim()) throw new Refusal('The editor left no text, so nothing was changed.');
  if (edited.trimEnd() !== text.trimEnd()) answering.amend(`${edited}\n`);
}
