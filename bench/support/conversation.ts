// Writes a long conversation as Claude Code keeps it, with the turns of stored-session.ts.
import { randomUUID } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { START } from '../../test/support/session.ts';
import { turnOf } from './stored-session.ts';

/** Returns the id to resume it by. */
export function writeConversation({ home, project }: { home: string; project: string }, turns: number): string {
  const sessionId = randomUUID();
  const lines: string[] = [];
  let parentUuid: string | null = null;
  const add = (role: string, content: unknown): void => {
    const [uuid, timestamp] = [randomUUID(), new Date(START + lines.length).toISOString()];
    const usage = { input_tokens: 1200, output_tokens: 60 };
    const reply = role === 'assistant' && {
      id: `msg_${lines.length}`,
      type: 'message',
      model: 'claude-opus-5-6',
      usage,
    };
    const message = { role, content, ...reply };
    lines.push(
      JSON.stringify({ parentUuid, isSidechain: false, type: role, message, uuid, timestamp, cwd: project, sessionId }),
    );
    parentUuid = uuid;
  };
  for (let turn = 1; turn <= turns; turn++) {
    const { question, id, path, result, reply } = turnOf(turn);
    add('user', question);
    add('assistant', [{ type: 'tool_use', id, name: 'Read', input: { file_path: `${project}/${path}` } }]);
    add('user', [{ type: 'tool_result', tool_use_id: id, content: result }]);
    add('assistant', [{ type: 'text', text: reply }]);
  }
  const path = `.claude/projects/${project.replace(/\W|_/g, '-')}/${sessionId}.jsonl`;
  writeFiles(home, { [path]: `${lines.join('\n')}\n` });
  // Claude Code's files are dated as their last entry, which the history list relies on to stop reading.
  const lastEntry = new Date(START + lines.length - 1);
  utimesSync(join(home, path), lastEntry, lastEntry);
  return sessionId;
}
