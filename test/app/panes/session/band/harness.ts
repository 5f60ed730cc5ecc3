import { onTestFinished, vi } from 'vitest';
import { Band } from '../../../../../src/app/panes/session/band.ts';
import { Composer } from '../../../../../src/app/panes/session/composer/composer.ts';
import { KeyboardFocus } from '../../../../../src/app/panes/session/focus.ts';
import { AMEND_COMMAND } from '../../../../../src/app/question/answering.ts';
import { GUARD_MS } from '../../../../../src/app/question/guard.ts';
import { Parts } from '../../../../../src/screen/parts.ts';
import { rowText, targetAt } from '../../../../../src/screen/rows.ts';
import { summarize } from '../../../../../src/session/summary.ts';
import { rowsText } from '../../../../support/component.tsx';
import { foldEvents, stateAfter } from '../../../../support/session.ts';

/** A band over a real composer, on a session whose events the test supplies and whose calls it collects. */
export class BandScreen {
  calls = [];
  errors = [];
  refusal = undefined;
  focus = new KeyboardFocus();
  /** Stands for the user's editor, and resolves to what it saved. */
  editor = undefined;
  /** The work that a key last started. */
  settled = undefined;

  constructor(events, size = { width: 60, height: 20 }, config = {}) {
    vi.useFakeTimers();
    this.size = size;
    const local = { call: async () => null, status: { state: 'up' }, onStatus: () => () => {} };
    const attempt = (work) => {
      this.settled = work.catch((error) => this.errors.push(error.message));
    };
    const keymap = { commands: [], direct: (name) => (name === 'ctrl+g' ? { id: AMEND_COMMAND } : undefined) };
    const editing = { keymap, hint: (id) => (id === AMEND_COMMAND ? '^G' : '^B Tab'), handOff: () => this.editor() };
    const ui = {
      ...editing,
      config,
      env: { HOME: '/nowhere' },
      parts: new Parts(),
      hosts: { local },
      redraw() {},
      toast() {},
      attempt,
    };
    const call = async (method, params) => {
      if (!['answer', 'releaseGate', 'send'].includes(method)) return new Promise(() => {});
      if (this.refusal) throw new Error(this.refusal);
      this.calls.push({ method, ...params });
    };
    this.session = { key: 'local/main', link: local, state: stateAfter(), call };
    this.session.summary = summarize(this.session.state);
    this.composer = new Composer(ui, this.session, () => {});
    this.band = new Band(ui, this.session, this.focus, this.composer);
    this.receive(...events);
    onTestFinished(() => {
      ui.parts.close();
      vi.useRealTimers();
    });
  }

  get view() {
    this.band.update();
    return this.band.draw(this.size);
  }

  get text() {
    return rowsText(this.view.rows);
  }

  get answers() {
    return this.calls.flatMap(({ answer }) => (answer ? [answer] : []));
  }

  receive(...events) {
    this.session.state = foldEvents(this.session.state, events);
    this.session.summary = summarize(this.session.state);
    this.band.update();
    this.band.draw(this.size);
    return this;
  }

  wait(milliseconds = GUARD_MS) {
    vi.advanceTimersByTime(milliseconds);
    return this;
  }

  press(...names) {
    for (const name of names) {
      const text = name === 'space' ? ' ' : name.length === 1 ? name : undefined;
      this.input({ type: 'key', name, text });
    }
    return this;
  }

  input(input) {
    if (!this.band.handle(input)) this.composer.handle(input);
    return this.receive();
  }

  mouse(action, text) {
    const { rows } = this.view;
    const y = rows.findIndex((row) => rowText(row).includes(text));
    if (y === -1) throw new Error(`"${text}" is not in the band:\n${this.text}`);
    const x = rowText(rows[y]).indexOf(text);
    if (!this.band.mouse({ type: 'mouse', action, x, y }) && action === 'release') targetAt(rows[y], x)?.onClick();
    return this.receive();
  }

  click(text) {
    return this.mouse('press', text).mouse('release', text);
  }
}
