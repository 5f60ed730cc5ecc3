// A message's images are too large for the journal. They wait beside it for as long as the message may be sent again.
import { rmSync } from 'node:fs';
import type { JournalEvent } from '../../session/events.ts';
import type { Image, Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { parseChecked, readText, withChecksum } from '../../store/files.ts';
import type { Journal } from '../../store/journal.ts';
import { log } from '../../system/log.ts';

const keyOf = (messageId: string): string => `images-${messageId}`;

export function saveImages(journal: Journal, { id }: Message, images: readonly Image[]): void {
  if (images.length > 0) journal.saveResult(keyOf(id), withChecksum({ images }));
}

export function savedImages(journal: Journal, { id }: Message): readonly Image[] {
  const kept = parseChecked(readText(journal.resultPath(keyOf(id)))?.trimEnd() ?? '') as
    | { images: Image[] }
    | undefined;
  return kept?.images ?? [];
}

export function dropSpentImages(journal: Journal, event: JournalEvent, before: SessionState): void {
  const drop = (id: string): void => rmSync(journal.resultPath(keyOf(id)), { force: true });
  try {
    if (event.type === 'message-withdrawn') drop(event.id);
    if (event.type === 'turn-ended') before.turn?.messages.forEach(drop);
  } catch (error) {
    log.warn('A message’s images could not be removed, which costs only room', error);
  }
}
