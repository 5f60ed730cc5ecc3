// A transcript as plain text, for the command line.
import { detailText, questionText } from '../question/plain.ts';
import { entryText } from '../thread/relay.ts';
import { runText } from '../workflow/plain.ts';
import type { Item, MessageItem, ToolItem } from './items.ts';
import type { Message } from './message.ts';
import type { SessionState } from './state.ts';
import { summarize } from './summary.ts';

const TONE_PREFIXES = { info: '', warning: 'Warning: ', error: 'Error: ' } as const;

/** The whole of a transcript as plain text, followed by what is arriving, queued or being asked. */
export function transcriptText(state: SessionState, items: readonly Item[], now: number): string {
  return [
    ...items.map((item) => itemText(item, now)),
    state.stream?.kind === 'text' ? state.stream.text : '',
    ...state.queue.map((message) => `${messageText(message)}\n  (queued)`),
    ...summarize(state).questions.map((question) => `! ${questionText(question)}`),
  ]
    .filter((block) => block.trim() !== '')
    .join('\n\n');
}

function itemText(item: Item, now: number): string {
  switch (item.kind) {
    case 'message':
      // One that was sent again stands where it was taken.
      return item.delivery === 'resent' ? '' : sentText(item);
    case 'text':
      return item.text.trim();
    case 'thinking':
      return item.text.trim() && `Thinking\n${hangingIndent('  ', item.text)}`;
    case 'retracted':
      return '';
    case 'notice':
      return hangingIndent('· ', TONE_PREFIXES[item.tone] + item.text);
    case 'tool':
      return item.run ? runText(item.run, now) : toolText(item);
  }
}

function sentText({ message, delivery, note, answers }: MessageItem): string {
  return [
    ...(answers ? [answers.question] : []),
    messageText(message),
    ...(note ? [`  (${note.label})`] : []),
    ...(delivery === 'unsent' ? ['  (not sent)'] : []),
  ].join('\n');
}

function messageText({ text, origin, images = [] }: Message): string {
  switch (origin.kind) {
    case 'user':
      return hangingIndent('❯ ', [text, ...images.map((name) => `[image: ${name}]`)].join('\n'));
    case 'gate':
      return `${origin.question}\n${hangingIndent('❯ ', text)}`;
    case 'shell':
      return (
        hangingIndent('$ ', `${origin.command}\n${origin.output}`) +
        (origin.exitCode ? `\n  (exit ${origin.exitCode})` : '')
      );
    case 'request':
      return hangingIndent('❯ ', origin.label);
    case 'thread':
      return `From the thread ${origin.name}\n${hangingIndent('❯ ', origin.body)}`;
    case 'report':
      return origin.entries
        .map((entry) => `Report from ${entry.from.name} (${entry.outcome})\n${hangingIndent('  ', entryText(entry))}`)
        .join('\n');
  }
}

function toolText({ call, result, task }: ToolItem): string {
  const state = task?.status ?? result?.outcome ?? 'running';
  const head = `● ${call.name} ${call.subject}`.trimEnd();
  const input = call.details.map(detailText).filter((text) => text !== call.subject);
  const output = [...new Set([result?.text, task?.summary])].flatMap((text) => (text?.trim() ? [text] : []));
  return [
    state === 'done' || state === 'completed' ? head : `${head} (${state})`,
    ...input.map((text) => hangingIndent('  ', text)),
    ...output.map((text) => hangingIndent('  └ ', text)),
  ].join('\n');
}

/** Puts a mark before the first line, and the other lines under its text. */
const hangingIndent = (mark: string, text: string): string =>
  mark + text.trimEnd().replace(/\n(?=.)/g, `\n${' '.repeat(mark.length)}`);
