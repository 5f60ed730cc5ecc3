import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from '@lydell/node-pty';
import { REPEAT_DELAY_MS } from '../../src/app/input/repeat.ts';
import { matchesPattern } from '../../src/demo/model/scripts.ts';
import { Emulator, isPoint } from './emulator.ts';
import { keyBytes, mouseBytes, pasteBytes } from './keys.ts';
import { until } from './until.ts';

const [FRAME_START, FRAME_END] = ['\x1b[?2026h', '\x1b[?2026l'];

/** A program under a real pty, with a keyboard and a mouse. */
export class TestTerminal extends Emulator {
  /** `{ exitCode, signal }`, once the program has ended. */
  exit;
  #held = '';

  constructor(file, args, { cwd, env, ...size }) {
    super(size);
    const { cols, rows } = this.xterm;
    this.pty = spawn(file, args, { name: env.TERM, cols, rows, cwd, env });
    this.pid = this.pty.pid;
    this.pty.onData((data) => this.#receive(data));
    this.pty.onExit(async (exit) => {
      await this.write(this.#held);
      this.exit = exit;
    });
    this.xterm.onData((report) => this.type(report));
  }

  type(text) {
    if (!this.exit) this.pty.write(text);
  }

  async press(...keys) {
    for (const key of keys) this.type(keyBytes(key));
  }

  /** Presses keys for a question that is on the screen, after the pause without which no key answers. */
  async answer(...keys) {
    await sleep(REPEAT_DELAY_MS);
    await this.press(...keys);
  }

  paste(text) {
    this.type(pasteBytes(text));
  }

  /** Types a line, sees it arrive, and presses Enter. */
  async submit(text) {
    const before = this.raw.length;
    this.type(text);
    await this.until(() => this.raw.length > before, 'the typing to show');
    await this.press('enter');
  }

  /** Clicks `{ x, y }`, or waits for a text and clicks its lowest match. */
  async click(where, button = 'left') {
    const point = await this.#locate(where);
    this.type(mouseBytes(button, point) + mouseBytes(button, point, false));
  }

  async drag(from, to) {
    const [start, end] = [await this.#locate(from), await this.#locate(to)];
    this.type(mouseBytes('left', start) + mouseBytes('drag', end) + mouseBytes('left', end, false));
  }

  async wheel(direction, notches = 1, where = { x: this.xterm.cols >> 1, y: this.xterm.rows >> 1 }) {
    this.type(mouseBytes(direction, await this.#locate(where)).repeat(notches));
  }

  resize(cols, rows) {
    this.xterm.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  /** Resolves to the screen that showed it. */
  async waitFor(pattern, options) {
    await this.until(() => matchesPattern(this.screen(), pattern), `${pattern}`, options);
    return this.screen();
  }

  async waitForGone(pattern, options) {
    await this.until(() => !matchesPattern(this.screen(), pattern), `${pattern} to go`, options);
  }

  waitForExit() {
    return this.until(() => this.exit, 'the program to end');
  }

  until(check, what = `${check}`, options = {}) {
    const ending = () => (this.exit ? ` The program ended with ${JSON.stringify(this.exit)}.` : '');
    return until(check, () => `Waited in vain for ${what}.${ending()} The screen:\n${this.screen()}`, options);
  }

  /** Closes the terminal under the program, as closing its window would. */
  hangUp() {
    this.pty.destroy();
    return this.waitForExit();
  }

  /** Honours synchronised output, so that no wait sees half a frame. */
  #receive(data) {
    this.#held += data;
    if (this.#held.lastIndexOf(FRAME_START) > this.#held.lastIndexOf(FRAME_END)) return;
    this.write(this.#held);
    this.#held = '';
  }

  #locate(where) {
    return isPoint(where) ? where : this.until(() => this.find(where), `${where}`);
  }
}
