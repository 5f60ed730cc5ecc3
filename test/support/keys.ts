const CSI = '\x1b[';

const PLAIN = { enter: '\r', tab: '\t', backspace: '\x7f', space: ' ' };
const CSI_LETTERS = { up: 'A', down: 'B', right: 'C', left: 'D', end: 'F', home: 'H' };
const CSI_NUMBERS = { insert: 2, delete: 3, pageup: 5, pagedown: 6 };
// Only silence tells a bare Esc from the start of a sequence, and a busy machine can close any gap.
const SPECIAL = { escape: `${CSI}27u`, 'shift+tab': `${CSI}Z`, 'shift+enter': `${CSI}13;2u`, 'ctrl+space': '\0' };
const MODIFIER_BITS = { shift: 1, alt: 2, ctrl: 4 };
const BUTTONS = { left: 0, middle: 1, right: 2, drag: 32, up: 64, down: 65 };

/** The bytes that xterm sends for a key such as `%`, `enter`, `ctrl+b` or `alt+left`. */
export function keyBytes(key) {
  if (key in SPECIAL) return SPECIAL[key];
  const [, prefix, name] = key.match(/^((?:(?:ctrl|alt|shift)\+)*)(.+)$/su);
  const modifiers = prefix.split('+').filter(Boolean);
  const code = modifiers.reduce((sum, modifier) => sum + MODIFIER_BITS[modifier], 1);
  if (name in CSI_LETTERS) return `${CSI}${code > 1 ? `1;${code}` : ''}${CSI_LETTERS[name]}`;
  if (name in CSI_NUMBERS) return `${CSI}${CSI_NUMBERS[name]}${code > 1 ? `;${code}` : ''}~`;

  const character = PLAIN[name] ?? name;
  if ([...character].length > 1) throw new Error(`No key is named "${key}". Text goes to type().`);
  const shifted = modifiers.includes('shift') ? character.toUpperCase() : character;
  const controlled = modifiers.includes('ctrl') ? String.fromCharCode(shifted.charCodeAt(0) & 0x1f) : shifted;
  return modifiers.includes('alt') ? `\x1b${controlled}` : controlled;
}

/** An SGR mouse report for a cell counted from 0. `up` and `down` are the wheel. */
export const mouseBytes = (button, { x, y }, pressed = true) =>
  `${CSI}<${BUTTONS[button]};${x + 1};${y + 1}${pressed ? 'M' : 'm'}`;

export const pasteBytes = (text) => `${CSI}200~${text}${CSI}201~`;
