// An editor's content: text with chips, which stand for large pastes and images.
import type { Image } from '../session/message.ts';
import { formatCount, oneLine } from '../text/format.ts';

/** Something bulky that the caret and deletion treat as one character. */
export type Chip =
  | { readonly kind: 'paste'; readonly label: string; readonly text: string }
  | { readonly kind: 'image'; readonly label: string; readonly image: Image };

/** Text in which the nth `CHIP_MARK` stands for the nth chip, so that editing never touches a chip's bytes. */
export interface Content {
  readonly text: string;
  readonly chips: readonly Chip[];
}

/** Unicode's object replacement character. */
export const CHIP_MARK = '\ufffc';
export const NO_CONTENT: Content = { text: '', chips: [] };

const INLINE_PASTE = { characters: 800, lines: 4 };
/**
 * The length past which even text that is wanted in full becomes a chip, since every key wraps the caret’s line again.
 */
const INLINE_TEXT_CHARACTERS = 20_000;
const IMAGE_NAME_CHARACTERS = 28;

/** Text to edit in full. A mark that it happens to hold becomes a chip of itself, which keeps the text exact. */
export function fromText(text: string): Content {
  if (text.length > INLINE_TEXT_CHARACTERS) return pasteChip(text);
  const marks = { length: count(text, CHIP_MARK) };
  return { text, chips: Array.from(marks, () => ({ kind: 'paste', label: '\ufffd', text: CHIP_MARK })) };
}

export const fromPaste = (text: string): Content =>
  text.length > INLINE_PASTE.characters || countLines(text) > INLINE_PASTE.lines ? pasteChip(text) : fromText(text);

export const fromImage = (image: Image): Content =>
  fromChip({ kind: 'image', label: `[Image ${oneLine(image.name, IMAGE_NAME_CHARACTERS)}]`, image });

function pasteChip(text: string): Content {
  const lines = countLines(text);
  const size = lines > 1 ? `${formatCount(lines)} lines` : `${formatCount(text.length)} characters`;
  return fromChip({ kind: 'paste', label: `[Pasted ${size}]`, text });
}

const fromChip = (chip: Chip): Content => ({ text: CHIP_MARK, chips: [chip] });

/** The content alone, without the rest of an editor's state. */
export const contentOf = ({ text, chips }: Content): Content => ({ text, chips });

export const isSame = (a: Content, b: Content): boolean => a.text === b.text && a.chips === b.chips;

export function slice({ text, chips }: Content, from: number, to = text.length): Content {
  const part = text.slice(from, to);
  const first = chips.length > 0 ? count(text.slice(0, from), CHIP_MARK) : 0;
  return { text: part, chips: chips.slice(first, first + count(part, CHIP_MARK)) };
}

export const concat = (...parts: readonly Content[]): Content => ({
  text: parts.map((part) => part.text).join(''),
  chips: parts.flatMap((part) => part.chips),
});

/** The exact text, with each paste in full and each image named by its place among `imagesOf`. */
export function toText(content: Content): string {
  let images = 0;
  return replaceChips(content, (chip) => (chip.kind === 'paste' ? chip.text : `[Image #${++images}]`));
}

/** The reverse of `toText`, for a text that has been changed elsewhere. */
export const withImages = (text: string, images: readonly Image[]): Content =>
  concat(
    ...text.split(/(\[Image #\d+\])/).map((part) => {
      const image = images.find((_, index) => part === `[Image #${index + 1}]`);
      return image ? fromImage(image) : fromText(part);
    }),
  );

/** The text as the editor shows it. */
export const toLabels = (content: Content): string => replaceChips(content, (chip) => chip.label);

export const imagesOf = ({ chips }: Content): Image[] =>
  chips.flatMap((chip) => (chip.kind === 'image' ? [chip.image] : []));

function replaceChips({ text, chips }: Content, textOf: (chip: Chip) => string): string {
  const texts = chips.map(textOf).values();
  return text.replaceAll(CHIP_MARK, () => texts.next().value ?? '');
}

const countLines = (text: string): number => count(text, '\n') + (text.endsWith('\n') ? 0 : 1);

function count(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at !== -1; at = text.indexOf(character, at + 1)) found++;
  return found;
}
