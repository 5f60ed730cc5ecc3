import { Session } from '../../../../../src/app/model/session.ts';
import { KeyboardFocus } from '../../../../../src/app/panes/session/focus.ts';
import { Transcript } from '../../../../../src/app/panes/session/transcript/transcript.ts';
import { Parts } from '../../../../../src/screen/parts.ts';
import { rowText, targetAt } from '../../../../../src/screen/rows.ts';
import { matchingText, patternFor } from '../../../../../src/session/search.ts';
import { summarize } from '../../../../../src/session/summary.ts';
import { claudeSays, foldEvents, START, stateAfter, userSays } from '../../../../support/session.ts';

/** Turns numbered from 1, ten to a page. */
export const turns = (count) =>
  Array.from({ length: count }, (_, index) => [
    ...(index > 0 && index % 10 === 0 ? [{ type: 'page-turned' }] : []),
    ...userSays(`Question ${index + 1}.`),
    ...claudeSays(`Answer ${index + 1}.`),
  ]).flat();

/** A transcript over a real client session, with a stand-in for the server and the rest of the UI. */
export function openTranscript(events, { width = 40, height = 10, methods = {} } = {}) {
  const pages = [];
  const state = events.reduce((before, event) => {
    if (event.type === 'page-turned') pages.push(before.items);
    return foldEvents(before, [event]);
  }, stateAfter());
  const server = {
    page: ({ page }) => pages[page],
    nextMatch: ({ query, from, direction }) => {
      const all = [...pages, session.state.items];
      for (let page = from; all[page]; page += direction)
        if (all[page].some((item) => matchingText(item, patternFor(query)))) return { page, inLongResults: [] };
      return null;
    },
    ...methods,
  };
  const calls = [];
  const call = async (method, { session: _, ...params }) => {
    calls.push([method, params]);
    return server[method]?.(params);
  };
  const session = new Session(
    { host: '', status: { state: 'up', greeting: { pid: 1 } }, call },
    summarize(state),
    () => {},
  );
  session.restart(state);
  const [copied, toasts, afterFrame] = [[], [], []];
  const ui = {
    parts: new Parts(() => {}),
    hosts: { sessions: [] },
    redraw: () => {},
    afterFrame: (task) => afterFrame.push(task),
    clock: () => START + 9000,
    hint: () => '^B ?',
    copy: (text) => copied.push(text),
    toast: (text) => toasts.push(text),
    attempt: (work) => work.catch((error) => toasts.push(error.message)),
  };
  const takeBack = async ({ id }) => calls.push(['takeBack', { id }]);
  const pane = { ui, session };
  const transcript = new Transcript(ui, session, new KeyboardFocus(), takeBack);
  const size = { width, height };
  const draw = () => {
    transcript.update();
    const view = transcript.draw(size, true);
    for (const task of afterFrame.splice(0)) task();
    session.fetchMissingPages();
    return view;
  };
  const lines = () => draw().rows.map((row) => rowText(row).trimEnd());
  const find = (text) => {
    const y = lines().findLastIndex((line) => line.includes(text));
    return { x: lines()[y].indexOf(text), y };
  };
  return Object.assign(pane, {
    transcript,
    size,
    calls,
    copied,
    toasts,
    draw,
    lines,
    find,
    screen: () => lines().join('\n'),
    /** Draws until no frame asks the server for anything more. */
    async load() {
      for (let asked = -1; asked !== calls.length; await new Promise(setImmediate)) {
        asked = calls.length;
        draw();
      }
      return pane.screen();
    },
    press(...names) {
      for (const name of names) {
        draw();
        transcript.handle({ type: 'key', name, text: name.length === 1 ? name : undefined });
      }
    },
    mouse: (action, point = { x: 0, y: 0 }) => draw() && transcript.mouse({ type: 'mouse', action, ...point }),
    click: (text) => targetAt(draw().rows[find(text).y], find(text).x).onClick(),
    receive(...later) {
      for (const event of later) session.receive({ seq: session.state.seq + 1, at: START, ...event });
    },
  });
}

export const toolEvents = (id, call, result) => [
  { type: 'tool-called', id, call: { details: [], ...call } },
  ...(result ? [{ type: 'tool-finished', id, result: { outcome: 'done', ...result } }] : []),
];

export const numbered = (count, word) => Array.from({ length: count }, (_, index) => `${word} ${index + 1}`);
