// Exports a transcript as Markdown.
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { nameFrom } from '../../session/naming.ts';
import { homeOf } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { tildePath } from '../../text/format.ts';
import type { SessionContext } from '../commands/command.ts';
import { withProgressToast } from '../commands/command.ts';

/** Writes on the machine where the user sits, and never over a file. A remote server has no say in the folder. */
export async function exportTranscript({ ui, session }: SessionContext, given: string): Promise<void> {
  const typed =
    given ||
    (await ui.prompt('Export to a file (empty for the clipboard)', `${nameFrom(session.name) ?? 'conversation'}.md`));
  if (typed === undefined) return;
  const markdown = await withProgressToast(ui, 'Exporting…', session.call('markdown', {}));
  if (!typed.trim()) return ui.copy(markdown);
  const home = homeOf(ui.env);
  const folder = session.link === ui.hosts.local ? session.summary.info.cwd : process.cwd();
  const path = resolve(
    folder,
    typed.trim().replace(/^~(?=\/)/, () => home),
  );
  await writeFile(path, markdown, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') throw new Refusal(`There is no folder for ${tildePath(path, home)}.`);
    throw error.code === 'EEXIST'
      ? new Refusal(`${tildePath(path, home)} is there already. Choose another name.`)
      : error;
  });
  ui.toast(`Exported to ${tildePath(path, home)}`);
}
