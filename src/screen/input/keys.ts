// Key names, from character codes and from the classic, kitty and modifyOtherKeys sequences.
import type { KeyInput } from './events.ts';

// The modifiers' bits, as terminals number them, less one.
export const SHIFT = 1;
export const ALT = 2;
const CTRL = 4;
const CAPS_AND_NUM_LOCK = 64 | 128;

const NAMED: Readonly<Record<number, string>> = {
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'escape',
  32: 'space',
  127: 'backspace',
};

// biome-ignore format: a table
const BY_FINAL: Readonly<Record<string, string>> = {
  A: 'up', B: 'down', C: 'right', D: 'left', F: 'end', H: 'home', P: 'f1', Q: 'f2', R: 'f3', S: 'f4',
};

// biome-ignore format: a table
const BY_NUMBER: Readonly<Record<number, string>> = {
  1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end',
  11: 'f1', 12: 'f2', 13: 'f3', 14: 'f4', 15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8', 20: 'f9', 21: 'f10', 23: 'f11', 24: 'f12',
};

// The kitty protocol numbers keys without a character from here on, and the keypad's in this order.
const [FIRST_KITTY_KEY, FIRST_KEYPAD_KEY, LAST_KITTY_KEY] = [57_344, 57_399, 57_454];
const KEYPAD =
  '0 1 2 3 4 5 6 7 8 9 . / * - + enter = , left right up down pageup pagedown home end insert delete'.split(' ');

/** Chords that a plain terminal cannot tell apart. They keep their meaning on one that can. */
const ALIASES: Readonly<Record<string, string>> = {
  'ctrl+[': 'escape',
  'ctrl+h': 'backspace',
  'ctrl+i': 'tab',
  'ctrl+m': 'enter',
  'ctrl+@': 'ctrl+space',
  'ctrl+/': 'ctrl+_',
  'ctrl+-': 'ctrl+_',
  'shift+backspace': 'backspace',
};

/** The key for a character's code, which may be a control code. */
export function characterKey(code: number, modifiers = 0): KeyInput | undefined {
  const name = NAMED[code] ?? KEYPAD[code - FIRST_KEYPAD_KEY];
  if (name) return key(name, modifiers);
  if (code < 0x20) return key(String.fromCharCode(code + 0x40).toLowerCase(), modifiers | CTRL);
  const isKittyKey = code >= FIRST_KITTY_KEY && code <= LAST_KITTY_KEY;
  if (isKittyKey || !(code <= 0x10ffff)) return undefined;
  const typed = String.fromCodePoint(code);
  const character = modifiers & (CTRL | ALT) ? latinKey(typed) : typed;
  if (/[\p{Control}\p{Surrogate}]/u.test(character)) return undefined;
  if (modifiers & CTRL && /[a-z]/i.test(character)) return key(character.toLowerCase(), modifiers);
  return key(modifiers & SHIFT ? character.toUpperCase() : character, modifiers & ~SHIFT);
}

/** The key for a CSI or SS3 sequence, in its classic, CSI-u or modifyOtherKeys form. */
export function sequenceKey(parameters: string, final: string): KeyInput | undefined {
  if (!/^[\d:;]*$/.test(parameters)) return undefined;
  const [first = [], second = [], third = []] = parameters.split(';').map((field) => field.split(':').map(Number));
  const [number = 0, shifted, onLatinLayout] = first;
  const modifiers = ((second[0] || 1) - 1) & ~CAPS_AND_NUM_LOCK;
  if (final === 'u') {
    const isForeignChord = modifiers & (CTRL | ALT) && number > 0x7f;
    return characterKey((isForeignChord && onLatinLayout) || shifted || number, modifiers);
  }
  if (final === '~' && number === 27) return third[0] ? characterKey(third[0], modifiers) : undefined;
  if (final === 'Z') return key('tab', modifiers | SHIFT);
  // With a number above 1 these are replies, such as the cursor's position.
  const name = final === '~' ? BY_NUMBER[number] : number <= 1 && BY_FINAL[final];
  return name ? key(name, modifiers) : undefined;
}

function key(base: string, modifiers: number): KeyInput | undefined {
  // A chord with Command or Super is the desktop's, and must not type its letter.
  if (modifiers & ~(CTRL | ALT | SHIFT)) return undefined;
  const chord = `${modifiers & CTRL ? 'ctrl+' : ''}${modifiers & ALT ? 'alt+' : ''}${modifiers & SHIFT ? 'shift+' : ''}${base}`;
  const name = ALIASES[chord] ?? chord;
  if (name === 'space' || name === 'shift+space') return { type: 'key', name: 'space', text: ' ' };
  return modifiers === 0 && [...base].length === 1 ? { type: 'key', name, text: base } : { type: 'key', name };
}

// The keys of the Russian layout, then those that the Ukrainian and Belarusian ones add, over the same keys of the US one.
const CYRILLIC = 'ёйцукенгшщзхъфывапролджэячсмитьбюЁЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ№іїєґўІЇЄҐЎ';
const LATIN = '`qwertyuiop[]asdfghjkl;\'zxcvbnm,.~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>#s]\'\\oS}"|O';

const LATIN_KEYS = new Map([...CYRILLIC].map((letter, index) => [letter, LATIN.charAt(index)]));

/** The character that a Cyrillic letter's key has on the US layout. Any other key keeps its name. */
export const latinKey = (name: string): string => LATIN_KEYS.get(name) ?? name;
