// The UI's entry point: it connects to the hosts, restores the layout, and runs the app until the user leaves.
import type { Config } from '../config/config.ts';
import { TooOld } from '../link/errors.ts';
import { type Link, type LinkStatus, LOCAL_HOST } from '../link/link.ts';
import { greetLocalServer } from '../link/local.ts';
import { openLink, whenUp } from '../link/open.ts';
import { type Carried, canRestart, restart } from '../link/restart.ts';
import { logFailure } from '../system/log.ts';
import type { Environment } from '../system/paths.ts';
import { App } from './app.ts';
import type { CommandContext } from './commands/command.ts';
import { updateScreen } from './frame/frame.ts';
import { toSaved } from './layout/saved.ts';
import { hostOfKey } from './model/session.ts';
import { type OpenRequest, openRequested } from './opening.ts';

export interface AppOptions {
  readonly config: Config;
  readonly env: Environment;
  readonly local: Link;
  /** The machine that `open` speaks of. */
  readonly host: string;
  readonly open: OpenRequest;
  /** Set if this UI has restarted itself. It then goes on where it was, and opens nothing. */
  readonly carried?: Carried;
}

/** Runs the UI until the user leaves, and returns the last line to print. */
export async function runApp({ config, env, local, host, open, carried }: AppOptions): Promise<string> {
  const app = new App(config, env, local);
  const { hosts, windows } = app;
  await whenUp(hosts.local);
  await Promise.all([hosts.add(hosts.local), windows.restore(carried?.layout)]);
  // Here, a mistake on the command line is still a plain error. On another machine, ssh may need the screen first.
  if (carried) app.panes.prune();
  else if (host === LOCAL_HOST) await openRequested(app, hosts.local, open);

  const remotes = new Set(
    [host, ...config.hosts.map((entry) => entry.host), ...app.panes.hosts].filter((each) => each !== LOCAL_HOST),
  );
  for (const remote of remotes)
    app.attempt(hosts.add(openLink(remote, { config, env, persistent: true, ask: app.sshPrompts.askFor(remote) })));
  hosts.home = hosts.link(host) ?? hosts.local;
  if (host !== LOCAL_HOST && !carried) app.attempt(openWhenConnected(app, hosts.home, open));

  updateScreen(app, app.terminal.size);
  // Answered after the sessions in view have arrived, so that the first frame is whole.
  await hosts.local.call('ping', {});
  const left = app.start();
  for (const link of hosts.links) followStatus(app, link);
  setImmediate(() => resumeOutboxes(app));
  const tooOld = whenTooOld(hosts.links).then(() => app.terminalReturned);
  try {
    const farewell = await Promise.race([left, tooOld.then(() => undefined)]);
    if (farewell !== undefined) return farewell;
    await quitForRestart(app);
  } finally {
    for (const link of hosts.links) link.close();
  }
  return restart(['attach', ...(host === LOCAL_HOST ? [] : [`--host=${host}`])], {
    layout: toSaved(windows.workspace),
  });
}

/** Resolves when a server is too new for this program, and a newer one is installed. */
function whenTooOld(links: readonly Link[]): Promise<void> {
  return new Promise((resolve) => {
    const check = (status: LinkStatus): void => {
      if (status.state === 'down' && status.cause instanceof TooOld && canRestart()) resolve();
    };
    for (const link of links) link.onStatus(check);
  });
}

/** Any server takes the drafts. It keeps them by process, so they are this one's again after the restart. */
async function quitForRestart(app: App): Promise<void> {
  const { local } = app.hosts;
  if (local.status.state !== 'up') {
    const greeted = await greetLocalServer(app.env, true).catch(logFailure('warn', 'The last drafts were not saved'));
    if (greeted) local.saveThrough(greeted.connection);
  }
  await app.quit('', true);
}

/** A host can take minutes to answer, and must not then take the keyboard from whatever the user has turned to. */
async function openWhenConnected(app: App, link: Link, open: OpenRequest): Promise<void> {
  await app.hosts.whenListed(link.host);
  if (app.isInUse) app.toast(`Connected to ${link.host}. ${app.hint('switch')} lists its sessions.`);
  else await openRequested(app, link, open);
}

function followStatus(app: App, link: Link): void {
  let lastReason: string | undefined;
  const follow = (): void => {
    const { status } = link;
    if (status.state === 'ended' && link === app.hosts.local)
      void app.quit('The server has ended. `mullion attach` brings the sessions back.');
    if (status.state === 'down' && status.reason !== lastReason)
      app.toast(status.needsUser ? `${status.reason} ${app.hint('hosts')} connects again.` : status.reason, 'warning');
    if (status.state === 'up' && lastReason) app.toast(`Connected to ${link.host || 'the server'} again.`);
    if (status.state !== 'connecting') lastReason = status.state === 'down' ? status.reason : undefined;
    if (status.state !== 'up' || status.greeting.notices.length === 0) return;
    app.toast(status.greeting.notices.join('\n'), 'warning');
    app.attempt(link.call('dismissNotices', {}));
  };
  link.onStatus(follow);
  follow();
}

/**
 * Delivers the messages that an earlier UI left unacknowledged, also to sessions that are not on the screen, and drops
 * what it left for sessions that have been closed.
 */
function resumeOutboxes(ui: CommandContext): void {
  const { hosts } = ui;
  const resume = async (key: string, hasOutbox: boolean): Promise<void> => {
    await hosts.whenListed(hostOfKey(key));
    const session = hosts.get(key);
    if (!session) await hosts.local.call('discardOrphanedDrafts', { key });
    // A pane's composer sends them as soon as it is made.
    else if (hasOutbox) ui.paneOf(session);
  };
  const left = hosts.local.call('listOrphanedDrafts', {});
  ui.attempt(left.then((all) => Promise.all(all.map(({ session, hasOutbox }) => resume(session, hasOutbox)))));
}
