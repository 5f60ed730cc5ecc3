import type { Chunk } from '../../../../../screen/text/chunk.ts';
import { DIM } from '../../../../../screen/text/spans.ts';
import type { Message } from '../../../../../session/message.ts';
import type { Pane } from '../../../../ui.ts';
import { messageChunks } from './message.ts';
import { actionChunk, type Fold } from './pieces.ts';

export function queuedChunks(pane: Pane, message: Message, fold: Fold): Chunk[] {
  const onClick = (): void => pane.ui.attempt(pane.composer.takeBack(message));
  return [...messageChunks(message, fold), actionChunk({ text: 'Queued · ', style: DIM }, 'take back', onClick)];
}
