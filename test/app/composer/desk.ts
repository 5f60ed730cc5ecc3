import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { Composer } from '../../../src/app/composer/composer.tsx';
import { Parts } from '../../../src/screen/parts.ts';
import { rowText } from '../../../src/screen/rows.ts';

const ANSWERS = {
  runningShell: () => null,
  takeBack: () => ({ taken: true }),
  listCommands: () => [
    { name: 'compact', description: 'Free up context', argumentHint: '<instructions>' },
    { name: 'context', description: 'Show what fills the context', argumentHint: '' },
  ],
  findFiles: ({ query }) =>
    query === 'src/' ? ['src/cart.ts'] : ['src/', 'src/cart.ts', 'my notes.md'].filter((path) => path.includes(query)),
};

/** A composer between two stand-in servers. Desks that share a `store` are one client after another. */
export function openDesk({ store = new Map(), answers = {}, commands = [], loading } = {}) {
  const [calls, kept, errors, statusListeners] = [[], [], [], []];
  const local = {
    async call(method, { key, value }) {
      await loading;
      if (method === 'kept') return JSON.parse(store.get(key) ?? 'null');
      kept.push(JSON.stringify(value));
      store.set(key, kept.at(-1));
    },
  };
  const link = { host: 'box', status: { state: 'up' }, onStatus: (listener) => statusListeners.push(listener) };
  const session = {
    key: 'box/one',
    link,
    summary: { info: { cwd: '/shop' } },
    state: { queue: [] },
    async call(method, params) {
      calls.push({ method, ...params });
      return { ...ANSWERS, ...answers }[method]?.(params);
    },
  };
  const parts = new Parts();
  onTestFinished(() => parts.close());
  const attempt = (work) => work.catch((error) => errors.push(error.message));
  const ui = { hosts: { local }, parts, commands, attempt, redraw() {} };
  const composer = new Composer({ ui, session, band: { release() {} }, transcript: { toBottom() {} } });
  const draw = (width = 60, height = 10) => composer.draw({ width, height }, true);
  return {
    ...{ composer, session, store, kept, errors, ui, draw },
    callsTo: (name) => calls.filter(({ method }) => method === name),
    screen: (...size) =>
      draw(...size)
        .rows.map((row) => rowText(row).trimEnd())
        .join('\n'),
    press: (...names) => names.map((name) => composer.handle({ type: 'key', name })).at(-1),
    paste: (text) => composer.handle({ type: 'paste', text }),
    type(text) {
      for (const each of text) composer.handle({ type: 'key', name: each, text: each });
    },
    setLink(state) {
      link.status = { state };
      for (const listener of statusListeners) listener(link.status);
    },
  };
}

/** Lets every call that has its answer finish. */
export const settle = () => setImmediate();
export const never = () => new Promise(() => {});
