// Session names: generating, validating and matching them.
import { Refusal } from '../system/refusal.ts';
import { printable } from '../text/printable.ts';

const MAX_NAME_LENGTH = 64;
const GENERATED_NAME_LENGTH = 24;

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
  let name = [...first].slice(0, GENERATED_NAME_LENGTH).join('');
  for (const word of rest) {
    if (name.length + 1 + word.length > GENERATED_NAME_LENGTH) break;
    name += `-${word}`;
  }
  return name;
}

/** The name itself if it is free, or else with the first free number: `api-2`. */
export function uniqueName(wanted: string, taken: readonly string[]): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    if (!taken.some((other) => sameName(other, name))) return name;
  }
}

/** The cleaned name, or a refusal. Sessions are addressed by name, without regard to case, so no two share one. */
export function checkName(wanted: string, taken: readonly string[]): string {
  const name = cleanName(wanted);
  if (!name) throw new Refusal('A session name can’t be empty.');
  if (name.length > MAX_NAME_LENGTH)
    throw new Refusal(`A session name can have ${MAX_NAME_LENGTH} characters at most.`);
  if (taken.some((other) => sameName(other, name))) throw new Refusal(`There is already a session named ${name}.`);
  return name;
}

export const matchesNameOrId = (info: { id: string; name: string }, name: string): boolean =>
  info.id === name || sameName(info.name, cleanName(name));
