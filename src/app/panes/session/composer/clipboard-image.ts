import type { Content } from '../../../../editor/content.ts';
import type { Image } from '../../../../session/message.ts';
import type { Environment } from '../../../../system/paths.ts';
import { Refusal } from '../../../../system/refusal.ts';
import { checkRoom, IMAGE_BYTES, toImage } from './images.ts';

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
