// Cut-off sessions in the UI: the command that continues them, and their entries in the inbox.
import type { Question } from '../../question/question.ts';
import type { Summary } from '../../session/summary.ts';
import type { CommandContext } from '../commands/command.ts';
import type { Hosts } from '../model/hosts.ts';
import { type Session, sessionLabel } from '../model/session.ts';
import { numberedSessions, type WaitingQuestion } from '../model/session-list.ts';
import type { Feedback } from '../ui.ts';

const ALL_KEY = 'a';

const cutOffSessions = (hosts: Hosts): Session[] =>
  numberedSessions(hosts.sessions).filter(({ summary }) => summary.cutOff);

/** `/continue` means the pane's session if that is cut off, and `/continue all` every one. Otherwise the user picks. */
export async function continueCommand(ui: CommandContext, argument: string, key?: string): Promise<void> {
  const cutOff = cutOffSessions(ui.hosts);
  const focused = cutOff.filter((session) => session === ui.focusedSession);
  if (argument !== '' && argument !== 'all') return ui.toast('Type /continue, or /continue all.', 'warning');
  if (cutOff.length === 0) return ui.toast('No session is cut off.');
  if (argument === 'all') return continueSessions(ui, cutOff);
  if (focused.length > 0 && (key === 'continue' || cutOff.length === 1)) return continueSessions(ui, focused);
  const each = cutOff.map((session) => ({
    value: [session],
    label: sessionLabel(session),
    note: session.summary.cutOff?.doing,
  }));
  const entries = cutOff.length > 1 ? [{ value: cutOff, label: `All ${cutOff.length}` }, ...each] : each;
  const chosen = await ui.pick({ title: 'Continue work that was cut off', entries, empty: 'No session matches.' });
  if (chosen) await continueSessions(ui, chosen);
}

async function continueSessions(ui: Pick<Feedback, 'toast'>, sessions: readonly Session[]): Promise<void> {
  const calls = [...Map.groupBy(sessions, ({ link }) => link)].map(([link, theirs]) =>
    link.call('continue', { sessions: theirs.map(({ id }) => id) }),
  );
  const results = (await Promise.all(calls)).flat();
  const problems = results.flatMap((result) => {
    if (result.outcome === 'waiting') return `${result.name} waits for your answer.`;
    return result.outcome === 'refused' ? `${result.name} was not continued. ${result.reason}` : [];
  });
  const continued = results.filter(({ outcome }) => outcome === 'continued').map(({ name }) => name);
  if (problems.length > 0) ui.toast(problems.join(' '), 'warning');
  else if (continued.length > 0) ui.toast(`Continued ${continued.join(', ')}.`);
}

/** Each as a question, so that the inbox guards it against stray keys as it does any other. */
export const cutOffEntries = (hosts: Hosts): WaitingQuestion[] =>
  cutOffSessions(hosts).flatMap((session) => {
    const { cutOff } = session.summary;
    return cutOff ? { session, question: cutOffQuestion(cutOff) } : [];
  });

export const isCutOffEntry = ({ question }: WaitingQuestion): boolean => question.id.startsWith('cut-off-');

export const answerCutOff = (
  ui: Pick<Feedback, 'toast'> & { readonly hosts: Hosts },
  session: Session,
  key: string | undefined,
): Promise<void> => continueSessions(ui, key === ALL_KEY ? cutOffSessions(ui.hosts) : [session]);

const cutOffQuestion = ({ at, doing }: NonNullable<Summary['cutOff']>): Question => ({
  id: `cut-off-${at}`,
  kind: 'consent',
  askedAt: at,
  summary: `cut off: ${doing}`,
  steps: [
    {
      statement: `Cut off when the server stopped: ${doing}`,
      title: 'Continue its work?',
      choices: [
        { key: 'y', head: 'Yes, continue', tail: 'what needs your approval is asked again' },
        { key: ALL_KEY, head: 'Yes, and every other session that was cut off' },
      ],
    },
  ],
});
