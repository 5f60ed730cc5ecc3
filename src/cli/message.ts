import { randomUUID } from 'node:crypto';
import type { Params } from '../server/contract.ts';
import { Refusal } from '../system/refusal.ts';

/** Only so that an endless pipe is refused before it fills the memory. The server has a lower limit of its own. */
const MAX_STDIN_MEGABYTES = 16;

export type Outgoing = Omit<Params<'send'>, 'session'>;

/** The message that an argument stands for: its text, or for `-` standard input, which Claude takes literally. */
export async function messageFrom(argument: string): Promise<Outgoing> {
  const literal = argument === '-';
  const text = literal ? await readStdin() : argument;
  if (text.trim() === '') throw new Refusal('The message is empty.');
  return { id: randomUUID(), text, literal };
}

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_STDIN_MEGABYTES * 2 ** 20)
      throw new Refusal(`Standard input is over ${MAX_STDIN_MEGABYTES} MB. Save it to a file and name that instead.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
