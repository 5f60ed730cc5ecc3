import { join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';

const LONGEST_DROP = 16_384;
const IMAGE_PATH = /^\/.*\.(?:png|jpe?g|gif|webp)$/i;
// Only ASCII blanks part words: the name of a macOS screenshot holds a narrow no-break space.
const SHELL_WORD = /(?:'[^']*'|"[^"]*"|\\.|[^ \t\n'"\\])+/g;
const QUOTED = /'([^']*)'|"([^"]*)"|\\(.)/g;

/**
 * The images that a paste names, if it is nothing but their full paths: quoted, escaped or as `file://` URLs, as
 * terminals drop them, or bare with one on each line.
 */
export function droppedImagePaths(paste: string, home: string): string[] {
  if (paste.length > LONGEST_DROP) return [];
  const isAllWords = paste.replace(SHELL_WORD, '').trim() === '';
  const words = isAllWords ? (paste.match(SHELL_WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3')) : [];
  const readings = [words, paste.trim().split('\n')].map((names) => names.map((name) => toPath(name, home)));
  return readings.find((paths) => paths.length > 0 && paths.every((path) => IMAGE_PATH.test(path))) ?? [];
}

function toPath(name: string, home: string): string {
  if (name.startsWith('~/')) return join(home, name.slice(1));
  return name.startsWith('file://') ? percentDecode(name.replace(/^file:\/\/[^/]*/, '')) : name;
}
