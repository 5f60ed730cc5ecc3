// Copying a reply or a code block without selecting it.
import { detailRows } from '../../../../../screen/text/detail.ts';
import { codeBlocks } from '../../../../../screen/text/markdown/code.ts';
import { joinTexts, type TextItem } from '../../../../../session/items.ts';
import { Refusal } from '../../../../../system/refusal.ts';
import { oneLine, plural } from '../../../../../text/format.ts';
import type { SessionContext } from '../../../../commands/command.ts';
import type { Session } from '../../../../model/session.ts';

/** How many replies back a command looks for code. */
const CODE_REACH = 40;

/** `which` counts back from the last reply, which is 1. */
export async function copyReply({ ui, session }: SessionContext, which = ''): Promise<void> {
  if (!/^([1-9]\d*)?$/.test(which)) throw new Refusal('/copy takes a number: 1 is the last reply, 2 the one before.');
  let count = 0;
  for await (const reply of repliesOf(session)) if (++count === Number(which || 1)) return ui.copy(reply);
  ui.toast(count === 0 ? 'There is no reply to copy yet.' : `The replies go back only to /copy ${count}.`);
}

export async function copyCodeBlock({ ui, session }: SessionContext): Promise<void> {
  const blocks = await latestCode(session);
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

/** From the last reply that has any. */
async function latestCode(session: Session): Promise<ReturnType<typeof codeBlocks>> {
  let count = 0;
  for await (const reply of repliesOf(session)) {
    const blocks = codeBlocks(reply);
    if (blocks.length > 0 || ++count === CODE_REACH) return blocks;
  }
  return [];
}

/** Newest first. A reply is all that Claude wrote between one message and the next. */
async function* repliesOf(session: Session): AsyncGenerator<string> {
  const texts: TextItem[] = [];
  for (let page = session.state?.page ?? 0; page >= 0; page--)
    for (const item of (await session.loadPage(page)).toReversed()) {
      if (item.kind === 'text') texts.unshift(item);
      if (item.kind === 'message' && texts.length > 0) yield joinTexts(texts.splice(0));
    }
  if (texts.length > 0) yield joinTexts(texts);
}
