// The schema of `config.json`, with the names of keys. Each error text completes the sentence "expected …".
import * as z from 'zod';
import { EFFORTS, PERMISSION_MODES } from '../session/state.ts';
import { isDestination } from '../system/destination.ts';
import { type Config, DEFAULT_CONFIG, type HostConfig } from './config.ts';

/** A week, which is also well inside what a timer can hold. */
const MAX_SLEEP_MINUTES = 7 * 24 * 60;

const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: ({ code }) =>
      `${code === 'unrecognized_keys' ? 'one of' : 'an object with'} ${Object.keys(shape).join(', ')}`,
  });
const oneOrMore = <Entry>(entry: z.ZodType<Entry>, expected: string): z.ZodType<Entry[]> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(entry, expected));
const oneOf = <Word extends string>(words: readonly Word[]): z.ZodType<Word> =>
  z.enum(words, `one of ${words.join(', ')}`);
const text = (expected: string): z.ZodString => z.string(expected).trim().min(1, expected);
const flag = z.boolean('true or false');

const MODIFIERS = ['ctrl', 'alt', 'shift'];
const TMUX_MODIFIERS: Readonly<Record<string, string>> = { c: 'ctrl', m: 'alt', s: 'shift' };
const NAMED_KEY =
  /^(enter|tab|escape|space|backspace|delete|insert|up|down|left|right|home|end|pageup|pagedown|f[1-9]|f1[0-2])$/;
const SPELLING = /^((?:(?:ctrl|alt|shift|[cms])[+-])*)(.+)$/iu;

const A_KEY = 'a key such as "x", "ctrl+a", "alt+left" or "f5"';
const key = z.string(A_KEY).transform((spelling, context) => {
  const name = keyName(spelling);
  if (name === undefined) context.issues.push({ code: 'custom', message: A_KEY, input: spelling });
  return name ?? z.NEVER;
});
const nonTextKey = key.refine((name) => !typesText(name), 'a key that types no text, such as "ctrl+a"');
const keyList = (entry: z.ZodType<string>): z.ZodType<string[]> => oneOrMore(entry, 'a key or a list of keys');
const bindings = (entry: z.ZodType<string>): z.ZodType<Record<string, string[]>> =>
  z.record(z.string(), keyList(entry), 'an object from command ids to keys').default({});

const A_DESTINATION = 'an SSH destination such as "box" or "me@box"';
export const hostSchema: z.ZodType<HostConfig> = z.preprocess(
  (value) => (typeof value === 'string' ? { host: value } : value),
  section({
    host: text(A_DESTINATION).refine(isDestination, A_DESTINATION),
    command: text('the command that runs mullion there').optional(),
  }),
);

const MINUTES = `a number of minutes above 0 and up to ${MAX_SLEEP_MINUTES}`;

export const configSchema: z.ZodType<Config> = section({
  prefix: keyList(nonTextKey)
    .refine((keys) => keys.length > 0, 'at least one key')
    .default([...DEFAULT_CONFIG.prefix]),
  keys: bindings(key),
  directKeys: bindings(nonTextKey),
  hosts: oneOrMore(hostSchema, 'a list of hosts')
    .refine((hosts) => new Set(hosts.map((entry) => entry.host)).size === hosts.length, 'each host only once')
    .default([]),
  notifications: section({
    bell: flag.default(DEFAULT_CONFIG.notifications.bell),
    terminal: flag.default(DEFAULT_CONFIG.notifications.terminal),
    title: flag.default(DEFAULT_CONFIG.notifications.title),
    command: text('a shell command').optional(),
  }).prefault({}),
  mouse: flag.default(DEFAULT_CONFIG.mouse),
  editorMode: oneOf(['normal', 'vim']).optional(),
  defaults: section({
    model: text('a model such as "opus"').optional(),
    permissionMode: oneOf(PERMISSION_MODES).optional(),
    effort: oneOf(EFFORTS).optional(),
  }).prefault({}),
  sleepAfterMinutes: z
    .number(MINUTES)
    .positive(MINUTES)
    .max(MAX_SLEEP_MINUTES, MINUTES)
    .default(DEFAULT_CONFIG.sleepAfterMinutes),
  // For the user's editor.
  $schema: z.string('an address or a path').optional(),
}).transform(({ $schema: _, ...config }) => config);

/** The name that the input decoder gives to a key written as `Ctrl+A`, `alt+ctrl+up` or tmux's `C-a`. */
export function keyName(spelling: string): string | undefined {
  const [, held = '', base = ''] = SPELLING.exec(spelling) ?? [];
  const modifiers = new Set(
    held
      .toLowerCase()
      .split(/[+-]/)
      .map((word) => TMUX_MODIFIERS[word] ?? word),
  );
  const withModifiers = (key: string): string => [...MODIFIERS.filter((name) => modifiers.has(name)), key].join('+');

  if (NAMED_KEY.test(base.toLowerCase())) return withModifiers(base.toLowerCase());
  if (!/^[^\s\p{C}]$/u.test(base)) return undefined;
  if (modifiers.has('ctrl')) return withModifiers(base.toLowerCase());
  // A shifted character arrives as the character that it types, which is known only for letters.
  if (modifiers.delete('shift')) return /\p{L}/u.test(base) ? withModifiers(base.toUpperCase()) : undefined;
  return withModifiers(base);
}

/** Whether the key would be missed in the composer if it were taken as the prefix or as a direct key. */
function typesText(name: string): boolean {
  return [...name].length === 1 || name === 'space';
}
