import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { type Content, concat, fromImage, fromText, imagesOf } from '../../../../editor/content.ts';
import { type Editor, replace } from '../../../../editor/editor.ts';
import type { Image } from '../../../../session/message.ts';
import { Refusal } from '../../../../system/refusal.ts';
import { droppedImagePaths } from './dropped-paths.ts';

/** For all the images of a message. Claude Code scales each down to what the API takes. */
const IMAGE_MEGABYTES = 25;
export const IMAGE_BYTES = IMAGE_MEGABYTES * 1_000_000;

const SIGNATURES: readonly (readonly [Image['mediaType'], RegExp])[] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];

/**
 * Swaps a paste, which stands between `from` and the caret, for the images on this machine that it names. It is a step
 * of its own, so undo gives the paths as text. Only the user's own paste may come here, never a server's text.
 */
export function attachDropped(editor: Editor, from: number, paste: string, home: string): Editor {
  const chips = droppedImages(editor, paste, home).map((image) => concat(fromImage(image), fromText(' ')));
  return chips.length > 0 ? replace(editor, from, editor.caret, concat(...chips)) : editor;
}

/** The read is synchronous, so that an Enter straight after the drop sends the image and not its path. */
function droppedImages(content: Content, paste: string, home: string): Image[] {
  const paths = droppedImagePaths(paste, home);
  if (!paths.every((path) => existsSync(path) && statSync(path).isFile())) return [];
  const sizes = paths.map((path) => statSync(path).size);
  checkRoom(content, sizes);
  return paths.map((path) => toImage(basename(path), readFileSync(path)));
}

/** The type comes from the bytes, since the API refuses an image whose name has it wrong. */
export function toImage(name: string, bytes: Buffer): Image {
  const start = bytes.toString('latin1', 0, 12);
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (!mediaType) throw new Refusal(`${name} is not a PNG, JPEG, GIF or WebP image, so it was not attached.`);
  return { name, mediaType, data: bytes.toString('base64') };
}

/** Refuses images of these sizes, in bytes, if they would not fit beside those that a message has. */
export function checkRoom(content: Content, sizes: readonly number[]): void {
  const held = imagesOf(content).map(({ data }) => Buffer.byteLength(data, 'base64'));
  if (sizes.length > 0 && [...held, ...sizes].reduce((sum, size) => sum + size) > IMAGE_BYTES)
    throw new Refusal(`Not attached: the images of one message may total ${IMAGE_MEGABYTES} MB.`);
}
