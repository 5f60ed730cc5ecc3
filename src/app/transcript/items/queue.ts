import type { Chunk } from '../../../screen/text/chunk.ts';
import { DIM } from '../../../screen/text/spans.ts';
import type { Message } from '../../../session/message.ts';
import { Refusal } from '../../../system/refusal.ts';
import type { Pane } from '../../ui.ts';
import { messageChunks } from './message.ts';
import { actionChunk, type Fold } from './pieces.ts';

export function queuedChunks(pane: Pane, message: Message, fold: Fold): Chunk[] {
  const onClick = (): void => pane.ui.attempt(takeBack(pane, message));
  return [...messageChunks(message, fold), actionChunk({ text: 'Queued · ', style: DIM }, 'take back', onClick)];
}

/** What the user typed goes back into the composer, above any draft. */
export async function takeBack({ session, composer }: Pane, { id, text, origin }: Message): Promise<void> {
  const { taken } = await session.call('takeBack', { id });
  if (!taken) throw new Refusal('Claude has already started on that message.');
  if (origin.kind === 'user') composer.setText(composer.text ? `${text}\n${composer.text}` : text);
}
