import type { Question } from '../../../../question/question.ts';
import { Refusal } from '../../../../system/refusal.ts';
import type { Ui } from '../../../ui.ts';
import { editExternally } from '../composer/external-editor.ts';

/** The command whose key does this while a question has the keyboard. */
export const AMEND_COMMAND = 'edit-draft';

/** By the question's id, since the band, the inbox and a thread's strip each make their own view of it. */
const amendments = new Map<string, string>();

export const amendmentOf = ({ id }: Question): string | undefined => amendments.get(id);

/** Lets the user change what is being decided in their own editor. The question stays open. */
export async function amend(ui: Pick<Ui, 'handOff'>, { id }: Question, text: string): Promise<void> {
  const edited = await ui.handOff(() => editExternally(text.replace(/\n$/, ''), process.env));
  if (!edited.trim()) throw new Refusal('The editor left no text, so nothing was changed.');
  if (edited.trimEnd() !== text.trimEnd()) amendments.set(id, `${edited}\n`);
}
