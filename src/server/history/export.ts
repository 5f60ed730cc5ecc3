// Exports a transcript as Markdown, for /export.
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { Item } from '../../session/items.ts';
import { itemsMarkdown } from '../../session/markdown.ts';
import { logFailure } from '../../system/log.ts';
import type { Recorder } from '../sessions/recorder.ts';

/** The whole transcript, with tool results at their full length. */
export async function exportMarkdown(session: Recorder): Promise<string> {
  let markdown = `# ${session.state.info.name}\n\n`;
  let previous: Item | undefined;
  for (let page = 0; page <= session.state.page; page++) {
    const items = await Promise.all(session.page(page).map((item) => withWholeResult(session, item)));
    markdown += itemsMarkdown(items, previous, Date.now());
    previous = items.at(-1) ?? previous;
    await setImmediate();
  }
  return `${markdown.trimEnd()}\n`;
}

async function withWholeResult({ journal }: Recorder, item: Item): Promise<Item> {
  if (item.kind !== 'tool' || !item.result?.fullLength) return item;
  const { result } = item;
  const text = await readFile(journal.resultPath(item.id), 'utf8').catch(
    logFailure('warn', "Can't read a tool's result"),
  );
  return { ...item, result: { ...result, text: text ?? `${result.text}…` } };
}
