// Image attachments: from a dropped file's path, or from the clipboard.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { type Content, concat, fromImage, fromText, imagesOf } from '../../../../editor/content.ts';
import { type Editor, replace } from '../../../../editor/editor.ts';
import type { Image } from '../../../../session/message.ts';
import type { Environment } from '../../../../system/paths.ts';
import { Refusal } from '../../../../system/refusal.ts';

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
function toImage(name: string, bytes: Buffer): Image {
  const start = bytes.toString('latin1', 0, 12);
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (!mediaType) throw new Refusal(`${name} is not a PNG, JPEG, GIF or WebP image, so it was not attached.`);
  return { name, mediaType, data: bytes.toString('base64') };
}

/** Refuses images of these sizes, in bytes, if they would not fit beside those that a message has. */
function checkRoom(content: Content, sizes: readonly number[]): void {
  const held = imagesOf(content).map(({ data }) => Buffer.byteLength(data, 'base64'));
  if (sizes.length > 0 && [...held, ...sizes].reduce((sum, size) => sum + size) > IMAGE_BYTES)
    throw new Refusal(`Not attached: the images of one message may total ${IMAGE_MEGABYTES} MB.`);
}

const MAX_DROP_LENGTH = 16_384;
const IMAGE_PATH = /^\/.*\.(?:png|jpe?g|gif|webp)$/i;
// Only ASCII blanks part words: the name of a macOS screenshot holds a narrow no-break space.
const SHELL_WORD = /(?:'[^']*'|"[^"]*"|\\.|[^ \t\n'"\\])+/g;
const QUOTED = /'([^']*)'|"([^"]*)"|\\(.)/g;

/**
 * The images that a paste names, if it is nothing but their full paths: quoted, escaped or as `file://` URLs, as
 * terminals drop them, or bare with one on each line.
 */
export function droppedImagePaths(paste: string, home: string): string[] {
  if (paste.length > MAX_DROP_LENGTH) return [];
  const isAllWords = paste.replace(SHELL_WORD, '').trim() === '';
  const words = isAllWords ? (paste.match(SHELL_WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3')) : [];
  const readings = [words, paste.trim().split('\n')].map((names) => names.map((name) => toPath(name, home)));
  return readings.find((paths) => paths.length > 0 && paths.every((path) => IMAGE_PATH.test(path))) ?? [];
}

function toPath(name: string, home: string): string {
  if (name.startsWith('~/')) return join(home, name.slice(1));
  return name.startsWith('file://') ? percentDecode(name.replace(/^file:\/\/[^/]*/, '')) : name;
}

interface Reader {
  readonly program: string;
  readonly args: readonly string[];
  readonly decode?: (output: Buffer) => Buffer;
}

const TIMEOUT_MS = 5000;

const WAYLAND: Reader = { program: 'wl-paste', args: ['--no-newline', '--type', 'image/png'] };
const X11: Reader = { program: 'xclip', args: ['-selection', 'clipboard', '-target', 'image/png', '-out'] };
const MACOS: Reader = {
  program: 'osascript',
  args: ['-e', 'the clipboard as «class PNGf»'],
  decode: (output) => Buffer.from(/PNGf([\dA-F]+)/.exec(output.toString('latin1'))?.[1] ?? '', 'hex'),
};

/** The image on the clipboard of the machine that the client runs on, to add to `content`. */
export async function clipboardImage(content: Content, env: Environment, platform: NodeJS.Platform): Promise<Image> {
  const { program, args, decode } = readerFor(env, platform);
  const { execa } = await import('execa');
  // Room for an image of the largest size in hexadecimal.
  const limits = { timeout: TIMEOUT_MS, maxBuffer: IMAGE_BYTES * 3 };
  const result = await execa(program, args, { ...limits, env, encoding: 'buffer', stdin: 'ignore', reject: false });
  if (result.code === 'ENOENT') throw new Refusal(`Install ${program} to paste an image, or paste the image's path.`);
  const output = Buffer.from(result.stdout);
  const bytes = decode?.(output) ?? output;
  checkRoom(content, [bytes.length]);
  if (result.failed) throw new Refusal("The clipboard holds no image. Text goes in with the terminal's own paste key.");
  return toImage('clipboard', bytes);
}

function readerFor(env: Environment, platform: NodeJS.Platform): Reader {
  if (platform === 'darwin') return MACOS;
  if (env.WAYLAND_DISPLAY) return WAYLAND;
  if (env.DISPLAY) return X11;
  throw new Refusal("This machine has no clipboard to read. Paste the image's path instead.");
}
