// Sanitising of text from outside, so that no control code in it reaches a terminal.
// C0 and C1 controls but tab and newline, and the bidirectional overrides that reorder what a person reads.
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CONTROL_PICTURES = 0x2400;

/** Makes control codes visible instead of dropping them, so that nothing can hide in what a user approves. */
export function printable(text: string): string {
  if (text.search(UNPRINTABLE) === -1) return text;
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, picture);
}

function picture(control: string): string {
  const code = control.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd';
}

/** Applies `printable` to every string in a JSON value, keys included. */
export function printableDeep<T>(value: T): T {
  if (typeof value === 'string') return printable(value) as T;
  if (Array.isArray(value)) return value.map(printableDeep) as T;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [printable(key), printableDeep(entry)])) as T;
}
