// Conversations in the form that Claude Code keeps them.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const USAGE = { input_tokens: 1200, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 60 };

export const prompt = (content, rest = {}) => ({ type: 'user', message: { role: 'user', content }, ...rest });

export const reply = (content, { id = `msg_${randomUUID()}`, ...rest } = {}) => ({
  type: 'assistant',
  message: {
    id,
    type: 'message',
    role: 'assistant',
    model: 'claude-opus-5-6',
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    usage: USAGE,
  },
  ...rest,
});

export const call = (id, name, input, rest) => reply([{ type: 'tool_use', id, name, input }], rest);

export const result = (id, content, rest) => prompt([{ type: 'tool_result', tool_use_id: id, content }], rest);

/** `Question 1.` and `Answer 1.`, and so on. */
export const turns = (count) =>
  Array.from({ length: count }, (_, index) => [
    prompt(`Question ${index + 1}.`),
    reply(`Answer ${index + 1}. ${'The reply goes on for a line or two. '.repeat(5)}`),
  ]).flat();

/** Each entry follows the one before it unless it names its own `parentUuid`. A string is a line as it stands. */
export function linesOf(entries, { cwd = '/home/dev/shop', sessionId } = {}) {
  let parentUuid = null;
  return entries.map((entry, index) => {
    if (typeof entry === 'string') return entry;
    const timestamp = new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString();
    const common = { isSidechain: false, uuid: randomUUID(), timestamp, entrypoint: 'cli', cwd, sessionId };
    const line = { parentUuid, ...common, ...entry };
    parentUuid = line.uuid;
    return JSON.stringify(line);
  });
}

export function writeConversation(home, cwd, entries) {
  const id = randomUUID();
  const folder = join(home, '.claude/projects', cwd.replace(/[^a-z\d]/gi, '-'));
  const path = join(folder, `${id}.jsonl`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `${linesOf(entries, { cwd, sessionId: id }).join('\n')}\n`);
  return { id, path };
}
