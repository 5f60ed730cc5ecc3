import { appendFileSync } from 'node:fs';
import PQueue from 'p-queue';
import { expect, test } from 'vitest';
import { catchUp, countUnreportedCost } from '../../../src/server/history/import.ts';
import { conversations } from '../../../src/session/claude/conversations/index.ts';
import { turns, writeConversation } from '../../support/conversation.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { foldEvents, stateAfter } from '../../support/session.ts';

const costLine = (totalCostUSD) => JSON.stringify({ type: 'cost-state', totalCostUSD });

/** A session with no process, whose own turns cost $5. Its conversation has `entries`. */
function sessionWith(entries) {
  const HOME = scratchFolder();
  const { id, path } = writeConversation(HOME, '/shop', entries);
  const session = {
    imports: new PQueue({ concurrency: 1 }),
    agent: { conversations },
    state: stateAfter([{ type: 'metered', patch: { cost: 5, reportedCost: 5 } }], { conversation: id }),
    get info() {
      return this.state.info;
    },
    env: { current: { HOME } },
    record(event) {
      this.state = foldEvents(this.state, [event]);
    },
  };
  const cost = (countedFrom) => countUnreportedCost(session, countedFrom).then(() => session.state.meters.cost);
  return { session, cost, save: (total) => appendFileSync(path, `${costLine(total)}\n`) };
}

test('two catch-ups at once import what was said only once', async () => {
  const { session } = sessionWith(turns(2));
  await Promise.all([catchUp({}, session), catchUp({}, session)]);
  expect(session.state.items.map(({ kind }) => kind)).toEqual(['message', 'text', 'message', 'text']);
});

test('what another Claude Code spent is added once, however far back it saved its total', async () => {
  const { cost } = sessionWith([costLine(5), costLine(7), costLine('torn'), ...turns(500)]);
  expect([await cost(), await cost()]).toEqual([7, 7]);
});

test('a process that was killed saved nothing, so the next one counts on from less', async () => {
  const { cost, save } = sessionWith([costLine(2), ...turns(1)]);
  expect(await cost()).toBe(5);
  save(3);
  expect(await cost()).toBe(6);
});

test("one that began beside the session's own process counts on from what was saved then", async () => {
  expect(await sessionWith([costLine(2), costLine(5), costLine(3)]).cost(2)).toBe(6);
});

test('the total that comes with a copy of a conversation is no new cost', async () => {
  const { session, cost, save } = sessionWith([costLine(9)]);
  const { conversation } = session.info;
  session.record({ type: 'configured', patch: { conversation: 'original' } });
  session.record({ type: 'rewound', to: { conversation } });
  expect(await cost()).toBe(5);
  save(10);
  expect(await cost()).toBe(6);
});
