// Addresses: how the `to` of a SendMessage call names a session.
import type { SessionRef } from './types.ts';

/** What Claude adds to a name that it has copied from a listing of agents: `api [3fa9c1]`. */
const LISTING_REFERENCE = /\s*\[\w+\]\s*$/;

/** The sessions that an address names: the closest matches, of which there are several only when names clash. */
export function resolveAddress<Session extends SessionRef>(
  to: string,
  sessions: readonly Session[],
): readonly Session[] {
  const matches = [
    sessions.filter(({ id, name }) => to === id || to === name),
    ...[to, to.replace(LISTING_REFERENCE, '')].map((form) =>
      sessions.filter(({ name }) => normalizeName(name) === normalizeName(form)),
    ),
  ];
  return matches.find((found) => found.length > 0) ?? [];
}

/**
 * The address to give Claude for a session. Claude Code rejects an address with `@` in it before Mullion sees the call,
 * so the id is used for such a name.
 */
export const addressOf = ({ id, name }: SessionRef): string => (name.includes('@') ? id : name);

/**
 * A name as it is compared. Case, width, invisible characters and a dash for a space make no difference to Claude Code,
 * so they make none here.
 */
const normalizeName = (name: string): string =>
  name
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/\s+/g, '-')
    .toLowerCase();
