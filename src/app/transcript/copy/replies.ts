import { detailRows } from '../../../screen/text/detail.ts';
import { codeBlocks } from '../../../screen/text/markdown/code-blocks.ts';
import type { Item } from '../../../session/items.ts';
import { oneLine, plural } from '../../../text/format.ts';
import type { Session } from '../../model/session.ts';
import type { Pane } from '../../ui.ts';
import { loadPage } from '../sheet.ts';

/** How many pages back a command looks for something to copy. */
const REACH_PAGES = 4;

export async function copyReply({ ui, session }: Pane): Promise<void> {
  const [reply] = await recentReplies(session);
  if (reply) ui.copy(reply);
  else ui.toast('There is no reply to copy yet.');
}

/** From the last reply that has any code. */
export async function copyCodeBlock({ ui, session }: Pane): Promise<void> {
  const reply = (await recentReplies(session)).find((text) => codeBlocks(text).length > 0);
  const blocks = codeBlocks(reply ?? '');
  if (blocks.length === 0) return ui.toast('The latest replies have no code block.');
  const entries = blocks.map((block) => ({
    value: block,
    label: oneLine(block.text),
    note: [block.language, plural(block.text.split('\n').length, 'line')].filter(Boolean).join(' · '),
  }));
  const block =
    blocks.length === 1
      ? blocks[0]
      : await ui.pick({ title: 'Copy a code block', entries, preview: async (code, width) => detailRows(code, width) });
  if (block) ui.copy(block.text);
}

/** Newest first. A reply is all that Claude wrote between one message and the next. */
async function recentReplies(session: Session): Promise<string[]> {
  const last = session.state?.page ?? 0;
  const count = Math.min(REACH_PAGES, last + 1);
  const pages = await Promise.all(Array.from({ length: count }, (_, back) => loadPage(session, last - back)));
  return repliesIn(pages.reverse().flat()).reverse();
}

function repliesIn(items: readonly Item[]): string[] {
  const replies: string[][] = [[]];
  for (const item of items) {
    if (item.kind === 'message') replies.push([]);
    if (item.kind === 'text') replies.at(-1)?.push(item.text);
  }
  return replies.filter((texts) => texts.length > 0).map((texts) => texts.join('\n\n'));
}
