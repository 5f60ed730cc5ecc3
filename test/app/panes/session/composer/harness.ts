import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { Composer } from '../../../../../src/app/panes/session/composer/composer.ts';
import { Parts } from '../../../../../src/screen/parts.ts';
import { rowText } from '../../../../../src/screen/rows.ts';
import { DraftStore } from '../../../../../src/server/drafts.ts';

const ANSWERS = {
  takeBack: () => ({ taken: true }),
  listCommands: () => [
    { name: 'compact', description: 'Free up context', argumentHint: '<instructions>' },
    { name: 'context', description: 'Show what fills the context', argumentHint: '' },
  ],
  findFiles: ({ query }) =>
    query === 'src/' ? ['src/cart.ts'] : ['src/', 'src/cart.ts', 'my notes.md'].filter((path) => path.includes(query)),
};

let opened = 0;

/** A composer between two stand-in servers. Desks that share a `store` follow one another, unless open `beside`. */
export function openComposer({
  store = new Map(),
  answers = {},
  commands = [],
  loading,
  beside = [],
  config = {},
  env = { HOME: '/nowhere' },
} = {}) {
  const [calls, kept, errors, statusListeners] = [[], [], [], []];
  const disk = {
    getClientData: (key) => JSON.parse(store.get(key) ?? 'null'),
    setClientData(key, value) {
      kept.push(JSON.stringify(value));
      if (value === null) store.delete(key);
      else store.set(key, kept.at(-1));
    },
  };
  const me = { pid: ++opened, startTime: '' };
  const drafts = new DraftStore(disk, ({ pid }) => [me, ...beside.map((view) => view.me)].some((ui) => ui.pid === pid));
  const methods = {
    getClientData: ({ key }) => disk.getClientData(key),
    setClientData: ({ key, value }) => disk.setClientData(key, value),
    claimDrafts: ({ key }) => drafts.claim(key, me),
    saveDrafts: ({ key, unsent }) => drafts.save(key, me, unsent),
    saveDraftTexts: ({ key, texts }) => drafts.saveTexts(key, me, texts),
  };
  const local = {
    async call(method, params) {
      await loading;
      return methods[method](params);
    },
  };
  const link = { host: 'box', status: { state: 'up' }, onStatus: (listener) => statusListeners.push(listener) };
  const session = {
    key: 'box/one',
    link,
    summary: { info: { cwd: '/shop' }, questions: [] },
    state: { queue: [] },
    async call(method, params) {
      calls.push({ method, ...params });
      return { ...ANSWERS, ...answers }[method]?.(params);
    },
  };
  const parts = new Parts();
  onTestFinished(() => parts.close());
  const attempt = (work) => work.catch((error) => errors.push(error.message));
  const keymap = { commands, direct: (name) => name === 'alt+1' };
  const runCommand = async (id, ...rest) => commands.find((command) => command.id === id).run(ui, ...rest);
  const ui = { config, env, keymap, hosts: { local }, parts, runCommand, attempt, redraw() {} };
  const composer = new Composer(ui, session, () => {});
  const draw = (width = 60, height = 10) => composer.draw({ width, height }, true);
  return {
    ...{ composer, session, store, kept, errors, ui, draw, me, drafts },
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
export const flushPromises = () => setImmediate();
export const never = () => new Promise(() => {});
