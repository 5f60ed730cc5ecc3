// What a conversation is about, from the two ends of a file that may run to hundreds of megabytes.
import * as z from 'zod';
import { oneLine } from '../../../text/format.ts';
import { parseJson } from '../../../text/json.ts';
import { messageLabel } from '../../message.ts';
import { parseEntry } from './entries.ts';
import { readLines } from './lines.ts';
import { messageOf } from './prompts.ts';

export interface ConversationHeader {
  readonly cwd: string;
  /** The user's name for it, else Claude's, else its first message. */
  readonly title: string;
}

/** Claude Code writes a title again after each turn, so the end of the file has it. */
const TITLE_TAIL_BYTES = 64 * 1024;
/** A conversation may open with `/clear` or `/model`. This many lines are read in the hope of a message that says more. */
const OPENING_LINES = 200;
const LABEL_LINE = /^\{"type":"(custom-title|ai-title)"/;

const label = z.object({ customTitle: z.string(), aiTitle: z.string() }).partial();

export async function readHeader(path: string, size: number): Promise<ConversationHeader | undefined> {
  const opening = await readOpening(path);
  if (!opening) return undefined;
  const labels: z.infer<typeof label>[] = [];
  for await (const lines of readLines(path, Math.max(0, size - TITLE_TAIL_BYTES)))
    labels.push(
      ...lines.filter((line) => LABEL_LINE.test(line)).flatMap((line) => label.safeParse(parseJson(line)).data ?? []),
    );
  const { customTitle, aiTitle }: z.infer<typeof label> = Object.assign({}, ...labels);
  return { cwd: opening.cwd, title: oneLine(customTitle || aiTitle || opening.text) };
}

async function readOpening(path: string): Promise<{ cwd: string; text: string } | undefined> {
  let command: { cwd: string; text: string } | undefined;
  let count = 0;
  for await (const lines of readLines(path))
    for (const line of lines) {
      if (++count > OPENING_LINES && command) return command;
      const [{ body, cwd } = {}] = parseEntry(line);
      const message = body?.kind === 'prompt' ? messageOf(body) : undefined;
      if (!message || !cwd) continue;
      const text = oneLine(messageLabel(message) || 'An image');
      if (!/^[/!]/.test(text)) return { cwd, text };
      command = { cwd, text };
    }
  return command;
}
