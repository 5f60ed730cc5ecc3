import { conversationIn } from '../../session/claude/files.ts';
import { copyConversation } from '../../session/claude/history/copy.ts';
import { copyMark, type Place } from '../gates/mark.ts';

/** Copies the conversation at `path`, up to the entry `before`, with what goes by its id. Returns the copy's id. */
export async function copyWithMark(place: Place, path: string, before?: string): Promise<string> {
  const copy = await copyConversation(place.env, path, before);
  // The mark serves another program, so one that can't be written holds up nothing.
  await copyMark(place, conversationIn(path), copy).catch(console.error);
  return copy;
}
