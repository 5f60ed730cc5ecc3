import { expect, test } from 'vitest';
import { gateQuestion, heldChoice, NO_GATE, offeredKey, pressRow, stepGate } from '../../src/gate/machine.ts';
import { gateEventFor } from '../../src/server/gates/translate.ts';
import { isInTurn } from '../../src/session/turn.ts';
import { claudeSays, foldEvents, stateAfter, userSays } from '../support/session.ts';
import { gateOf, RELEASE, ROLLBACK } from './samples.ts';

const message = (text, kind = 'user') => ({ id: `message:${text}`, text, origin: { kind }, literal: kind !== 'user' });
const accepted = (text, kind) => ({ type: 'message-accepted', message: message(text, kind) });
const typedAt = (seenGate) => ({ type: 'message-accepted', message: { ...message('y'), seenGate } });
const started = (text) => ({ type: 'message-started', id: `message:${text}` });
const change = (event) => ({ type: 'gate-changed', change: event });
const ended = (outcome) => ({ type: 'turn-ended', reply: { outcome, text: '' } });

const arms = (wire) => change({ type: 'armed', gate: gateOf(wire) });
const click = (key) => ({ type: 'click', key });
const OTHERS_TURN = { type: 'turn-started' };
const TOOL = { type: 'tool-called', id: 'tool', call: { name: 'Bash', subject: '', details: [] } };
const REFUSED = change({ type: 'tool-refused' });
const [END, ESC, DIES] = [ended('finished'), ended('stopped'), { type: 'process-ended' }];

const UP = [...userSays('Release'), TOOL, arms(RELEASE), ...claudeSays('Ready.')];
const BUSY = [...UP, OTHERS_TURN];
const PICKED = [...BUSY, click('y')];
const HELD = [...PICKED, click('y')];
const SENT = [...UP, click('y'), click('y'), OTHERS_TURN, started('y')];

/** Runs the rules as the server and one screen do between them, and reports what that screen shows. */
function play(events) {
  let state = stateAfter();
  let picked: string | undefined;
  const sent = [];
  const record = (event) => {
    const [before, consequence] = [state, gateEventFor(event, state)];
    state = foldEvents(state, consequence ? [event, change(consequence)] : [event]);
    if (gateQuestion(state.gate)?.id !== gateQuestion(before.gate)?.id) picked = undefined;
  };
  const selection = () => ({ picked, held: state.gate.up?.held });
  for (const event of events) {
    if (event.type !== 'click') record(event);
    else if (pressRow(selection(), event.key) === 'answer') record(change({ type: 'held', key: event.key }));
    else {
      record(change({ type: 'released' }));
      picked = event.key;
    }
    const due = isInTurn(state) ? undefined : heldChoice(state.gate);
    if (due) record(accepted(due.key, 'gate'));
    if (due) sent.push(due.key);
  }
  const { up } = state.gate;
  const composer = offeredKey(selection());
  return { gate: up?.gate.name, held: up?.held, dropped: up?.dropped, composer, sent: sent.join() || undefined };
}

const gate = 'release';

test.each([
  ['armed', 'the turn runs on', [OTHERS_TURN, arms(RELEASE)], {}],
  ['armed twice', 'the turn ends', [OTHERS_TURN, arms(ROLLBACK), arms(RELEASE), END], { gate }],
  ['armed', 'Esc', [...userSays('Release'), arms(RELEASE), ESC], {}],

  ['up', "a turn starts that isn't the user's", PICKED, { gate, composer: 'y' }],
  ['up', "a thread's message", [...UP, accepted('report', 'thread'), started('report'), END], { gate }],
  ['up', 'a ! command', [...UP, accepted('ls', 'shell'), started('ls'), END], { gate }],
  ['up', '/context', [...UP, ...userSays('/context'), END], { gate }],
  ['up', 'the user starts a turn', [...UP, accepted('hello')], {}],
  ['up', 'the user replies into a turn', [...BUSY, accepted('hello'), started('hello')], {}],
  ['up', '/clear', [...UP, ...userSays('/clear'), { type: 'cleared' }, ESC], {}],
  ['up', 'a turn ends with a different gate', [...BUSY, arms(ROLLBACK), END], { gate: 'rollback' }],
  ["up in another's turn", 'Esc', [...BUSY, TOOL, ESC], { gate }],
  ["up in another's turn", 'Esc after the same gate', [...BUSY, arms(RELEASE), ESC], { gate }],
  ["up in another's turn", 'Esc after a different gate', [...BUSY, arms(ROLLBACK), ESC], {}],

  ['picked, Claude free', 'second click', SENT, { sent: 'y' }],
  ['picked, Claude busy', 'second click', HELD, { gate, held: 'y' }],
  ['picked', 'a click on another row', [...PICKED, click('s')], { gate, composer: 's' }],
  ['picked', 'the gate goes', [...PICKED, arms(ROLLBACK), END], { gate: 'rollback' }],

  ['held', 'a click on that row', [...HELD, click('y'), END], { gate, composer: 'y' }],
  ['held', 'a click on another', [...HELD, click('s'), END], { gate, composer: 's' }],
  ['held', 'the turn ends', [...HELD, END], { sent: 'y' }],
  ['held', 'the turn ends with the same gate', [...HELD, arms(RELEASE), END], { sent: 'y' }],
  ['held', 'the turn ends with a different gate', [...HELD, arms(ROLLBACK), END], { gate: 'rollback', dropped: 'yes' }],
  ['held', 'Esc, same gate', [...HELD, ESC], { gate, composer: 'y' }],
  ['held', 'Esc, different gate', [...HELD, arms(ROLLBACK), ESC], {}],
  ['held', 'the process dies', [...HELD, DIES], { gate, composer: 'y' }],
  ['held', 'a typed message goes first', [...HELD, accepted('wait'), END, started('wait'), END], {}],

  ['sent, no tool has run', 'Esc', [...SENT, arms(ROLLBACK), ESC], { gate, sent: 'y' }],
  ['sent, no tool has run', 'the API fails', [...SENT, ended('failed')], { gate, sent: 'y' }],
  ['sent, no tool has run', 'the process dies', [...SENT, DIES], { sent: 'y' }],
  ['sent, a tool has run', 'Esc', [...SENT, TOOL, arms(ROLLBACK), ESC], { sent: 'y' }],
  ['sent, a tool has run', 'the API fails', [...SENT, TOOL, ended('failed')], { sent: 'y' }],
  ['sent, a tool only waited', 'Esc', [...SENT, TOOL, REFUSED, ESC], { gate, sent: 'y' }],
  ['sent, one tool ran and one waited', 'Esc', [...SENT, TOOL, TOOL, REFUSED, ESC], { sent: 'y' }],
  ['sent', 'the same gate is printed again', [...SENT, TOOL, arms(RELEASE), END], { gate, sent: 'y' }],
  ['typed, no tool has run', 'Esc', [...UP, ...userSays('yes'), ESC], { gate }],
  [
    'typed, not started',
    'it is taken back',
    [...UP, accepted('y'), { type: 'message-withdrawn', id: 'message:y' }],
    { gate },
  ],
  ['up', 'a message typed before it showed', [...UP, typedAt(null)], { gate }],
  ['up', 'a message typed at another gate', [...UP, typedAt('gate-earlier')], { gate }],
  ['up', '/clear waits with a message behind it', [...UP, accepted('/clear'), accepted('next')], { gate }],
  ['printed again', 'a reply joins that turn', [...BUSY, arms(RELEASE), accepted('y'), started('y'), END], {}],
  ['up, Claude busy', 'a typed message is queued', [...BUSY, accepted('hello')], { gate }],
])('%s: %s', (_state, _event, events, shown) => {
  expect(play(events)).toEqual(shown);
});

test('a gate keeps its id while it stays up, and gets a new one when it is asked again', () => {
  const idAfter = (...types) =>
    gateQuestion(types.reduce((state, type, at) => stepGate(state, { type, gate: gateOf(RELEASE) }, at), NO_GATE)).id;
  const first = idAfter('armed', 'turn-ended');
  expect(idAfter('armed', 'turn-ended', 'armed', 'turn-ended')).toBe(first);
  expect(idAfter('armed', 'turn-ended', 'answered', 'armed', 'turn-ended')).not.toBe(first);
});
