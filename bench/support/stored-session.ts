// Writes a long session straight into a store, for a server that starts afterwards to find.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Recorder } from '../../src/server/sessions/recorder.ts';
import type { SessionEvent } from '../../src/session/events.ts';
import { fold } from '../../src/session/fold.ts';
import { initialState } from '../../src/session/state.ts';
import { Journal } from '../../src/store/journal.ts';
import { checkpointLine, eventLine } from '../../src/store/page.ts';
import { claudeSays, START, sessionInfo, userSays } from '../../test/support/session.ts';

interface Options {
  /** `MULLION_HOME`. */
  readonly store: string;
  readonly name: string;
  readonly cwd: string;
  readonly turns: number;
  /** What happens after the last turn. */
  readonly ending?: readonly SessionEvent[];
}

/** Turn N asks `Question N.`, reads a file, and ends its reply with `Answer N.` It takes about 2.5 KB. */
export function storeSession({ store, name, cwd, turns, ending = [] }: Options): void {
  let state = initialState(sessionInfo({ id: randomUUID(), name, cwd, group: cwd, createdAt: Date.now() }));
  const folder = join(store, 'journals', state.info.id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const journal = Journal.create(folder, state);
  let page = checkpointLine(state);
  const take = (event: SessionEvent): string => {
    const stamped = { ...event, seq: state.seq + 1, at: START + state.seq };
    state = fold(state, stamped);
    return eventLine(stamped);
  };
  for (let turn = 1; turn <= turns; turn++) {
    page += turnEvents(turn).map(take).join('');
    if (!journal.isFull(state)) continue;
    // One write a page: the journal's own sync after every turn would take minutes.
    writeFileSync(journal.pathOf(state.page), page, { mode: 0o600 });
    take({ type: 'page-turned' });
    page = checkpointLine(state);
  }
  writeFileSync(journal.pathOf(state.page), page, { mode: 0o600 });
  const recorder = new Recorder(Journal.open(folder).journal, state, () => {});
  for (const event of ending) recorder.record(event);
}

export function turnOf(turn: number): Record<'question' | 'id' | 'path' | 'result' | 'reply', string> {
  const path = `src/orders/step-${turn}.ts`;
  const code = `export function total${turn}(items: Item[]): number {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}`;
  return {
    question: `Question ${turn}. Why is the total wrong?`,
    id: `toolu_${turn}`,
    path,
    result: `${code}\n`.repeat(6),
    reply: `The total in \`${path}\` is **summed twice** when a request is retried, because the cart is read again after the charge has gone through.\n\n- Read the cart once\n- Keep the total with the order\n\n\`\`\`ts\n${code}\n\`\`\`\n\nAnswer ${turn}.`,
  };
}

function turnEvents(turn: number): SessionEvent[] {
  const { question, id, path, result, reply } = turnOf(turn);
  return [
    ...userSays(question, randomUUID()),
    { type: 'tool-called', id, call: { name: 'Read', subject: path, details: [{ kind: 'text', text: path }] } },
    { type: 'tool-finished', id, result: { outcome: 'done', text: result } },
    ...claudeSays(reply),
  ];
}
