// Rewind and fork: choosing a message to go back to, and what to restore.
import type { Choice, Step } from '../../question/question.ts';
import { wrapText } from '../../screen/text/wrap.ts';
import type { Result } from '../../server/contract.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { oneLine, plural } from '../../text/format.ts';
import type { SessionContext } from '../commands/command.ts';
import { withProgressToast } from '../commands/command.ts';
import { addWindow } from '../layout/workspace.ts';
import { formatAge } from './picker.ts';

type Sent = Result<'sentMessages'>[number];

const QUOTED_LENGTH = 50;

export async function fork(context: SessionContext, query: string): Promise<void> {
  const before = await pickMessage(context, 'Fork from before a message', query);
  if (before) await openFork(context, before);
}

export const duplicate = (context: SessionContext): Promise<void> => openFork(context);

async function openFork({ ui, session }: SessionContext, before?: Sent): Promise<void> {
  const { summary, text } = await withProgressToast(ui, 'Copying the conversation…', session.call('fork', { before }));
  ui.windows.change(addWindow);
  const forked = ui.hosts.adopt(session.link, summary);
  ui.show(forked);
  if (text) ui.paneOf(forked).composer.setText(text);
}

export async function rewind(context: SessionContext, query: string): Promise<void> {
  const { ui, session } = context;
  const { composer, transcript } = context.pane;
  const before = await pickMessage(context, 'Rewind to before a message', query);
  if (!before) return;
  const files = await withProgressToast(ui, 'Looking at the files…', session.call('previewRewind', { before }));
  const key = (await ui.choose(rewindStep(context, before, files)))?.keys[0];
  if (!key || key === 'n') return;
  const rewinding = session.call('rewind', { before, conversation: key !== 'f', files: key !== 'c' });
  const { text } = await withProgressToast(ui, 'Rewinding…', rewinding);
  transcript.toBottom();
  if (text && key !== 'f') composer.setText([text, composer.text].filter(Boolean).join('\n'));
}

function rewindStep({ session }: SessionContext, { text }: Sent, preview: Result<'previewRewind'>): Step {
  const { possible, error, files, insertions, deletions } = preview;
  const { state, summary } = session;
  const change = `${plural(files.length, 'file')}, +${insertions} −${deletions}`;
  const paths = files.map((path) => path.replace(`${summary.info.cwd}/`, ''));
  const aboutFiles = !possible
    ? `The files can’t be restored. ${error ?? ''}`
    : files.length === 0
      ? 'Claude Code’s checkpoints have no change to undo.'
      : `Restoring changes ${change}. What commands wrote is not restored.\n${paths.map((path) => `  ${path}`).join('\n')}`;
  const withFiles: Choice[] = [
    { key: 'b', head: 'Both', tail: 'the conversation and the files' },
    { key: 'f', head: 'Only the files', tail: 'later edits to them are lost' },
  ];
  return {
    title: `Rewind to before “${oneLine(text, QUOTED_LENGTH)}”?`,
    statement: !state || hasWorkToLose(state) ? 'The session’s work stops.' : undefined,
    details: [{ kind: 'text', text: aboutFiles }],
    choices: [
      { key: 'c', head: 'The conversation', tail: 'what followed is kept as a closed session' },
      ...(files.length > 0 ? withFiles : []),
      { key: 'n', head: 'Cancel' },
    ],
  };
}

function pickMessage({ ui, session }: SessionContext, title: string, query: string): Promise<Sent | undefined> {
  return ui.pick<Sent>({
    title,
    query,
    entries: async (typed) =>
      (await session.call('sentMessages', { query: typed })).map((value) => ({
        value,
        label: value.text,
        note: formatAge(session.link.now() - value.at),
      })),
    empty: 'No message to go back to. Esc closes this.',
    preview: async ({ text }, width) => wrapText(text, width),
  });
}
