// Reads where a conversation ends, for a gate's stamp. It is synchronous, so that no event comes between read and use.
import { type ConversationMessage, newestToolId, stampOf } from '../../../gate/stamp.ts';
import type { ConversationEnd } from '../../conversations.ts';
import { blocksOf, parseLines, parseRawEntry, type RawEntry, readBytesSync } from './parser.ts';

/** A longer tail is read only if the last has no tool call. */
const TAIL_BYTES = [2 ** 18, 2 ** 22, 2 ** 26];

const LOCAL_COMMAND = /^<(command-name|local-command-std(out|err))>/;

/** Nothing for a conversation in which nothing was said. */
export function readConversationEnd(path: string): ConversationEnd | undefined {
  let end: ConversationEnd | undefined;
  for (const bytes of TAIL_BYTES) {
    const tail = readBytesSync(path, bytes, 'end');
    const said = parseLines(tail.toString().split('\n'), parseRawEntry).flatMap(saidIn);
    const stamp = stampOf(said);
    end = stamp === undefined ? undefined : { stamp, said, includes: (entry) => tail.includes(`"uuid":"${entry}"`) };
    if (tail.length < bytes || newestToolId(said)) break;
  }
  return end;
}

function saidIn({ type, uuid, message, isSidechain, isMeta, isCompactSummary }: RawEntry): ConversationMessage[] {
  if ((type !== 'user' && type !== 'assistant') || !message || isSidechain || isMeta) return [];
  const blocks = blocksOf(message.content);
  const text = blocks.map((block) => block.text ?? '').join('');
  const toolIds = blocks.flatMap((block) => (block.type === 'tool_use' ? block.id : block.tool_use_id) ?? []);
  const isLocal = type === 'user' && (isCompactSummary || LOCAL_COMMAND.test(text));
  return [{ role: type, text, toolIds, id: uuid, isLocal }];
}
