// Editing a text in $VISUAL or $EDITOR.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';

/** The text after the user has changed it in their own editor, which must have the terminal meanwhile. */
export async function editExternally(text: string, env: Environment): Promise<string> {
  const { execa } = await import('execa');
  const editor = env.VISUAL || env.EDITOR || 'vi';
  const folder = await mkdtemp(join(tmpdir(), 'mullion-'));
  const file = join(folder, 'message.md');
  try {
    await writeFile(file, `${text}\n`);
    // As for git, the variable is a shell command, which may hold flags. The path is an argument and never part of it.
    const { failed } = await execa('sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit', reject: false });
    if (failed) throw new Refusal(`${editor} failed, so the text is as it was. $VISUAL or $EDITOR names the editor.`);
    return new TextDecoder()
      .decode(await readFile(file))
      .replaceAll('\r\n', '\n')
      .replace(/\n$/, '');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
