// Formatting of times, counts, names and errors for people to read.
/** `0:09`, `1:12`, `2:03:40`. */
export function formatClock(milliseconds: number): string {
  const total = Math.max(0, Math.floor(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  const seconds = twoDigits(total % 60);
  return hours > 0 ? `${hours}:${twoDigits(minutes)}:${seconds}` : `${minutes}:${seconds}`;
}

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** `950`, `1.2k`, `48k`, `1.3M`. */
export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  const [scaled, unit] = count < 999_500 ? [count / 1000, 'k'] : [count / 1_000_000, 'M'];
  return `${Number(scaled.toFixed(scaled < 10 ? 1 : 0))}${unit}`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `claude-opus-5-6` is `opus`. A name of another form stays whole. */
export const shortModel = (model: string): string => /^claude-(?:[\d-]+-)?([a-z]+)/.exec(model)?.[1] ?? model;

export const tildePath = (path: string, home: string): string =>
  path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;

/** The start of a text on one line, with `…` where more follows. */
export function oneLine(text: string, limit = 200): string {
  const characters = [
    ...text
      .trimStart()
      .slice(0, limit * 4)
      .replace(/\s+/g, ' ')
      .trimEnd(),
  ];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}

export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** When a plan limit lifts. It names its zone, which is the server's and may not be the user's. */
export const resetTime = (at: number): string =>
  new Date(at).toLocaleString('en-GB', { weekday: 'short', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' });
