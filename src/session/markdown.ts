// A transcript as Markdown, for export.
import { detailText } from '../question/plain.ts';
import type { Detail } from '../question/question.ts';
import { entryText } from '../thread/relay.ts';
import { runText } from '../workflow/plain.ts';
import type { Item, MessageItem, ToolItem } from './items.ts';

/** Items as Markdown. `previous` is the item before them, so that a transcript can be written a page at a time. */
export function itemsMarkdown(items: readonly Item[], previous: Item | undefined, now: number): string {
  return items
    .flatMap((item, index) => {
      const opensReply = (items[index - 1] ?? previous)?.kind === 'message' && item.kind !== 'message';
      return [...(opensReply ? ['## Claude'] : []), ...blocksOf(item, now)];
    })
    .map((block) => `${block.trimEnd()}\n\n`)
    .join('');
}

function blocksOf(item: Item, now: number): string[] {
  switch (item.kind) {
    case 'message':
      return messageBlocks(item);
    case 'text':
      return [closeFence(item.text)];
    case 'thinking':
      return [quote(`*Thinking*\n\n${item.text}`)];
    case 'retracted':
      return [];
    case 'notice':
      return [quote(item.text)];
    case 'tool':
      return item.run ? [`**Workflow**`, fence(runText(item.run, now))] : toolBlocks(item);
  }
}

function messageBlocks({ message: { text, origin, images = [] }, delivery }: MessageItem): string[] {
  const you = delivery === 'unsent' ? '## You (not sent)' : '## You';
  switch (origin.kind) {
    case 'user':
      return [you, closeFence(text), ...images.map((name) => `*Attached: ${name}*`)];
    case 'gate':
      return [you, quote(origin.question), text];
    case 'shell':
      return [you, fence(`$ ${origin.command}\n${origin.output}`, 'console')];
    case 'request':
      return [you, origin.label];
    case 'thread':
      return [`## The thread ${origin.name}`, closeFence(origin.body)];
    case 'report':
      return origin.entries.flatMap((entry) => [
        `## Report from ${entry.from.name} (${entry.outcome})`,
        closeFence(entryText(entry)),
      ]);
  }
}

function toolBlocks({ call, result }: ToolItem): string[] {
  const outcome = result?.outcome ?? 'running';
  return [
    `**${call.name}**${outcome === 'done' ? '' : ` (${outcome})`}`,
    ...call.details.map(detailBlock),
    ...(result?.text.trim() ? [fence(result.text)] : []),
  ];
}

function detailBlock(detail: Detail): string {
  if (detail.kind === 'code') return fence(detail.text, detail.language);
  return detail.kind === 'markdown'
    ? quote(detail.text)
    : fence(detailText(detail), detail.kind === 'diff' ? 'diff' : '');
}

const quote = (text: string): string => text.trim().replace(/^/gm, '> ').replace(/^> $/gm, '>');

/** A code block, whose fence is longer than any run of backticks inside it. */
function fence(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = '`'.repeat(longest + 1);
  return `${mark}${language.replace(/[^\w+#-]/g, '')}\n${text.trimEnd()}\n${mark}`;
}

/** Closes a code block that an interrupted reply left open, which would swallow the rest of the document. */
function closeFence(text: string): string {
  let open: string | undefined;
  for (const [, mark = '', rest = ''] of text.matchAll(/^(`{3,}|~{3,})([^`\n]*)$/gm))
    if (!open) open = mark;
    else if (mark.startsWith(open) && !rest.trim()) open = undefined;
  return open ? `${text.trimEnd()}\n${open}` : text;
}
