// A long reply of Markdown with code. Each seed gives other line lengths, so that no two panes scroll in step.
import type { Reply } from '../../src/demo/model/scripts.ts';

export const PACE = { characters: 24, every: 20 };

const WORDS =
  'the cart is read again after a charge goes through so its total can change between two calls and every retry adds one more order to our queue'.split(
    ' ',
  );
/** Cyrillic letters, which are one cell wide and in nothing else on either screen. */
const MARKS = [...'бвгджзийклмнптфцчшщыэюя'];

/** With `onMark`, each paragraph holds a letter that no other nearby does, and it is told as each is sent. */
export function longReply(seed: number, seconds: number, onMark?: (mark: string) => void): Reply {
  let state = seed + 1;
  const random = (below: number): number => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const words = (least: number, most: number): string =>
    Array.from({ length: least + random(most - least) }, () => WORDS[random(WORDS.length)]).join(' ');
  const lines = (most: number, line: () => string): string => Array.from({ length: 2 + random(most) }, line).join('\n');
  const name = (): string => words(2, 4).replaceAll(' ', '_');

  let text = '';
  for (let part = 0; text.length < (seconds * 1000 * PACE.characters) / PACE.every; part++) {
    const mark = onMark ? MARKS[part % MARKS.length] : 'and';
    text += [
      `## ${words(2, 6)}`,
      `${words(5, 40)} ${mark} **${words(1, 4)}** ${words(5, 30)} \`${name()}\` ${words(3, 20)}.`,
      lines(3, () => `- ${words(4, 14)}`),
      `\`\`\`ts\nexport function ${name()}(items: Item[]): number {`,
    ].join('\n\n');
    text += `\n${lines(7, () => `  const ${name()} = ${name()}(items, '${words(1, 3)}', ${random(500)});`)}\n}\n\`\`\`\n\n`;
  }
  const onPiece = (piece: string): void => {
    const mark = MARKS.find((each) => piece.includes(each));
    if (mark) onMark?.(mark);
  };
  return { text, pace: PACE, onPiece: onMark && onPiece };
}
