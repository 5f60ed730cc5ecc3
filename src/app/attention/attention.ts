// Notifications: the bell, the terminal's banner, the user's own command, the window title and unseen marks.
import { spawn } from 'node:child_process';
import type { Terminal } from '../../screen/terminal.ts';
import type { Status, Summary } from '../../session/summary.ts';
import { oneLine } from '../../text/format.ts';
import { sessionKeyIn } from '../layout/tiling.ts';
import type { Windows } from '../layout/windows.ts';
import type { Session } from '../model/session.ts';
import { sessionLabel } from '../model/session.ts';
import type { Feedback, Navigation, Renderer, Settings } from '../ui.ts';

type AttentionUi = Settings &
  Pick<Renderer, 'redraw'> &
  Pick<Feedback, 'toast'> &
  Pick<Navigation, 'hosts'> & { readonly terminal: Terminal; readonly windows: Windows };

/** Tells the user about sessions that are out of view, and remembers which ones finished unseen. */
export class Attention {
  /** A new set whenever it changes. */
  unseen: ReadonlySet<string> = new Set();
  /** Whether the terminal's window is in front. One that never says is taken to be. */
  hasFocus = true;

  constructor(private readonly ui: AttentionUi) {
    ui.hosts.onSummary((session, before) => this.onSummary(session, before));
  }

  markOf({ key, summary: { status } }: Session): Status | 'unseen' {
    return status === 'idle' && this.unseen.has(key) ? 'unseen' : status;
  }

  /** After each frame: what it showed has been seen. */
  markSeen(): void {
    const { hosts, config, terminal } = this.ui;
    const seen = hosts.sessions.filter((session) => this.unseen.has(session.key) && this.isInView(session));
    if (seen.length > 0) {
      this.unseen = new Set([...this.unseen].filter((key) => !seen.some((session) => session.key === key)));
      this.ui.redraw();
    }
    if (config.notifications.title)
      terminal.setTitle(windowTitle(hosts.sessions.map((session) => this.markOf(session))));
  }

  private isInView(session: Session): boolean {
    return this.hasFocus && this.ui.windows.geometry.slots.some(({ slot }) => sessionKeyIn(slot) === session.key);
  }

  private onSummary(session: Session, before: Summary | undefined): void {
    const notification = before && notificationFor(before, session.summary);
    if (!notification || this.isInView(session)) return;
    if (notification.event === 'finished') this.unseen = new Set([...this.unseen, session.key]);
    this.notify(session, notification);
  }

  private notify(session: Session, { event, text }: Notification): void {
    const { config, terminal, env } = this.ui;
    const { bell, terminal: hasBanner, command } = config.notifications;
    if (bell) terminal.write('\x07');
    if (hasBanner) terminal.notify('Mullion', `${sessionLabel(session)} ${text}`);
    if (!command) return;
    // What happened goes in variables: it may be anyone's text, and must never be read as part of the command.
    const facts = {
      MULLION_EVENT: event,
      MULLION_NAME: session.name,
      MULLION_HOST: session.link.host,
      MULLION_TEXT: text,
    };
    const child = spawn('/bin/sh', ['-c', command], { env: { ...env, ...facts }, stdio: 'ignore', detached: true });
    child.on('error', (error) => this.ui.toast(`The notification command failed: ${error.message}`, 'error')).unref();
  }
}

export interface Notification {
  readonly event: 'waiting' | 'finished';
  /** It follows the session's name. */
  readonly text: string;
}

/** What is worth calling the user for, between two summaries of one session. */
export function notificationFor(before: Summary, after: Summary): Notification | undefined {
  const { status, questions, failure } = after;
  if (status === 'waiting') {
    const known = before.status === 'waiting' ? before.questions : [];
    const fresh = questions.find(({ id }) => !known.some((question) => question.id === id));
    return fresh && { event: 'waiting', text: fresh.summary };
  }
  // A short turn can begin and end between two summaries.
  const hasEnded = status !== 'working' && (before.status === 'working' || after.finishedAt !== before.finishedAt);
  if (!hasEnded) return undefined;
  return { event: 'finished', text: failure === null ? 'has finished' : `failed: ${oneLine(failure)}` };
}

export function windowTitle(marks: readonly (Status | 'unseen')[]): string {
  const counted = (mark: string, word: string): string[] => {
    const count = marks.filter((each) => each === mark).length;
    return count > 0 ? [`${count} ${word}`] : [];
  };
  return [
    ...counted('waiting', 'waiting'),
    ...counted('failed', 'failed'),
    ...counted('unseen', 'finished'),
    'Mullion',
  ].join(' · ');
}
