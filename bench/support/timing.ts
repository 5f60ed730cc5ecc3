// Times a program at its pty, so that the emulator's own work is in no figure.
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestTerminal } from '../../test/support/terminal.ts';

/** In no reply and no escape sequence. They take turns, or a key and the rubbing out before it could cancel out. */
const KEYS = 'ZY';
const BACKSPACE = '\b';
/** Uneven, so that keys don't fall into step with anyone's frames. */
const pause = (): Promise<void> => sleep(20 + Math.random() * 20);

/** Resolves to the time at which the program next writes something that matches. */
export function whenWritten(terminal: TestTerminal, text: string): Promise<number> {
  return new Promise((resolve) => {
    const listener = terminal.pty.onData((data: string) => {
      if (!data.includes(text)) return;
      resolve(performance.now());
      listener.dispose();
    });
  });
}

/** From writing a key to reading its echo, again and again. Each is rubbed out, so a redraw can't pass for an echo. */
export async function timeKeys(terminal: TestTerminal, isDone: (count: number) => boolean): Promise<number[]> {
  const times: number[] = [];
  while (!isDone(times.length)) {
    const key = KEYS[times.length % KEYS.length];
    const echoed = whenWritten(terminal, key);
    const start = performance.now();
    terminal.type(key);
    times.push((await echoed) - start);
    await pause();
    terminal.type(BACKSPACE);
    await pause();
  }
  return times;
}

/** Holds output back from the emulator while `work` runs, and counts it. */
export async function unemulated<Value>(terminal: TestTerminal, work: () => Promise<Value>): Promise<[Value, number]> {
  const held: string[] = [];
  terminal.write = async (data: string) => void held.push(data);
  const value = await work();
  Reflect.deleteProperty(terminal, 'write');
  await terminal.write(held.join(''));
  return [value, Buffer.byteLength(held.join(''))];
}

/** Resolves to the time at which those bytes arrived after which the screen passes the check. */
export async function whenShown(terminal: TestTerminal, isShown: (screen: string) => boolean): Promise<number> {
  let shownAt: number | undefined;
  const listener = terminal.pty.onData(async () => {
    const arrived = performance.now();
    await terminal.write('');
    if (isShown(terminal.screen())) shownAt ??= arrived;
  });
  await terminal.until(() => shownAt, `${isShown}`);
  listener.dispose();
  return shownAt;
}

/** From an action to the screen that answers it. */
export async function timeAction(
  terminal: TestTerminal,
  act: () => unknown,
  isShown: (screen: string) => boolean,
): Promise<number> {
  await pause();
  const [shown, start] = [whenShown(terminal, isShown), performance.now()];
  await act();
  return (await shown) - start;
}

export const showing = (text: string) => (screen: string) => screen.includes(text);
