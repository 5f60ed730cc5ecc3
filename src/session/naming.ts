import { Refusal } from '../system/refusal.ts';
import { printable } from '../text/printable.ts';

const NAME_LIMIT = 64;
const GIVEN_NAME_LENGTH = 24;

const cleanName = (name: string): string => printable(name).replace(/\s+/g, ' ').trim();
const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** A name from the first words of a text, easy to type in a shell: "Review the payment change" is `review-the-payment`. */
export function nameFrom(text: string): string | undefined {
  const [first, ...rest] =
    text
      .slice(0, 200)
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  if (!first) return undefined;
  let name = [...first].slice(0, GIVEN_NAME_LENGTH).join('');
  for (const word of rest) {
    if (name.length + 1 + word.length > GIVEN_NAME_LENGTH) break;
    name += `-${word}`;
  }
  return name;
}

export function freeName(wanted: string, taken: readonly string[]): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    if (!taken.some((other) => sameName(other, name))) return name;
  }
}

/** Sessions are addressed by name, without regard to case, so no two share one. */
export function checkName(wanted: string, taken: readonly string[]): string {
  const name = cleanName(wanted);
  if (!name) throw new Refusal('A session name can’t be empty.');
  if (name.length > NAME_LIMIT) throw new Refusal(`A session name can have ${NAME_LIMIT} characters at most.`);
  if (taken.some((other) => sameName(other, name))) throw new Refusal(`There is already a session named ${name}.`);
  return name;
}

export const isCalled = (info: { id: string; name: string }, name: string): boolean =>
  info.id === name || sameName(info.name, cleanName(name));
