const MODIFIERS = ['ctrl', 'alt', 'shift'];
const TMUX_MODIFIERS: Readonly<Record<string, string>> = { c: 'ctrl', m: 'alt', s: 'shift' };
const NAMED_KEY =
  /^(enter|tab|escape|space|backspace|delete|insert|up|down|left|right|home|end|pageup|pagedown|f[1-9]|f1[0-2])$/;
const SPELLING = /^((?:(?:ctrl|alt|shift|[cms])[+-])*)(.+)$/iu;

/** The name that the input decoder gives to a key written as `Ctrl+A`, `alt+ctrl+up` or tmux's `C-a`. */
export function keyName(spelling: string): string | undefined {
  const [, held = '', base = ''] = SPELLING.exec(spelling) ?? [];
  const modifiers = new Set(
    held
      .toLowerCase()
      .split(/[+-]/)
      .map((word) => TMUX_MODIFIERS[word] ?? word),
  );
  const join = (key: string): string => [...MODIFIERS.filter((name) => modifiers.has(name)), key].join('+');

  if (NAMED_KEY.test(base.toLowerCase())) return join(base.toLowerCase());
  if (!/^[^\s\p{C}]$/u.test(base)) return undefined;
  if (modifiers.has('ctrl')) return join(base.toLowerCase());
  // A shifted character arrives as the character that it types, which is known only for letters.
  if (modifiers.delete('shift')) return /\p{L}/u.test(base) ? join(base.toUpperCase()) : undefined;
  return join(base);
}

/** Whether the key would be missed in the composer if it were taken as the prefix or as a direct key. */
export const typesText = (name: string): boolean => [...name].length === 1 || name === 'space';
