// The sidebar, which lists the sessions.
import type { ReactElement } from 'react';
import { BranchLine, DoingLine, FolderLine, SessionLine } from '../../components/sidebar.tsx';
import type { Link } from '../../link/link.ts';
import { BLANK_ROW, type Row, type Size, textRow } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { shownBranch, showsBranch } from '../../session/state.ts';
import type { Attention } from '../attention/attention.ts';
import type { Session } from '../model/session.ts';
import { groupSessions, subThreadsOf } from '../model/session-list.ts';
import type { CommandRunner, Feedback, Navigation, Renderer } from '../ui.ts';
import type { Region } from './region.ts';

const WIDTH = 24;
/** In a narrower terminal it folds away, until the user asks for it. */
const SHOWN_FROM = 100;
const WHEEL_LINES = 3;

type SidebarUi = Renderer &
  Feedback &
  Navigation &
  CommandRunner & { readonly attention: Attention; readonly focusedSession: Session | undefined };

interface Line {
  readonly key: string;
  readonly element?: ReactElement;
}

/** The sessions by folder. Each line is its own Ink root, so a change of status redraws one line. */
export class Sidebar {
  private wanted: boolean | undefined;
  private top = 0;
  private followed: Session | undefined;
  private drawn: { readonly inputs: readonly unknown[]; readonly region: Region } | undefined;

  constructor(private readonly ui: SidebarUi) {}

  widthIn(screenWidth: number): number {
    return (this.wanted ?? screenWidth >= SHOWN_FROM) && screenWidth > WIDTH + 10 ? WIDTH : 0;
  }

  toggle(screenWidth: number): void {
    this.wanted = this.widthIn(screenWidth) === 0;
  }

  draw(size: Size): Region {
    const { hosts, attention, focusedSession } = this.ui;
    const inputs = [hosts.sessions, attention.unseen, focusedSession, size.height, this.top];
    if (!this.drawn?.inputs.every((input, index) => input === inputs[index]))
      this.drawn = { inputs, region: this.layOut(size) };
    return this.drawn.region;
  }

  private layOut(size: Size): Region {
    const lines = this.lines();
    this.scrollTo(lines, size.height);
    const { top } = this;
    const below = lines.length - top - size.height;
    const rows = lines
      .slice(top, top + size.height)
      .flatMap(({ key, element }) => (element ? this.ui.parts.draw(`sidebar:${key}`, element, WIDTH) : [BLANK_ROW]));
    if (top > 0) rows[0] = this.moreRow('↑', 2 - size.height);
    if (below > 0) rows[rows.length - 1] = this.moreRow('↓', size.height - 2);
    const mouse: Region['mouse'] = ({ action }) => {
      if (action === 'wheel-up' || action === 'wheel-down')
        this.top += action === 'wheel-up' ? -WHEEL_LINES : WHEEL_LINES;
      return false;
    };
    return { name: 'sidebar', x: 0, y: 0, ...size, rows, mouse };
  }

  /** Brings a newly focused session into view, and otherwise stays where the user scrolled. */
  private scrollTo(lines: readonly Line[], height: number): void {
    const session = this.ui.focusedSession;
    const index = session === this.followed ? -1 : lines.findIndex(({ key }) => key === session?.key);
    this.followed = session;
    if (index >= 0) this.top = Math.max(Math.min(this.top, index - 1), index - height + 2);
    this.top = Math.max(0, Math.min(this.top, lines.length - height));
  }

  private moreRow(arrow: string, by: number): Row {
    const onClick = (): void => {
      this.top += by;
    };
    return { ...textRow(` ${arrow} more`, DIM), targets: [{ from: 0, to: WIDTH, onClick }] };
  }

  private lines(): Line[] {
    const { hosts } = this.ui;
    const groups = groupSessions(hosts.sessions);
    const numbered = groups.flatMap(({ sessions }) => sessions);
    const listed = groups.map(({ link, folder, sessions }) => [
      this.folderLine(link, hosts.folderLabel(link, folder)),
      ...sessions.flatMap((session) => this.sessionLines(session, numbered.indexOf(session) + 1)),
    ]);
    const bare = hosts.links.filter((link) => link.host && !groups.some((group) => group.link === link));
    const blocks = [...listed, ...bare.map((link) => [this.folderLine(link, `${link.host}:`)])];
    return blocks.flatMap((block, index) => (index > 0 ? [{ key: '' }, ...block] : block));
  }

  private folderLine(link: Link, label: string): Line {
    const linkProblem = link.status.state === 'up' ? undefined : link.status.state === 'connecting' ? '…' : 'offline';
    const onClick = linkProblem ? () => this.ui.attempt(this.ui.runCommand('hosts')) : undefined;
    return {
      key: label,
      element: <FolderLine label={label} linkProblem={linkProblem} width={WIDTH} onClick={onClick} />,
    };
  }

  private sessionLines(session: Session, number: number): Line[] {
    const { ui } = this;
    const { info, change, cutOff } = session.summary;
    const subs = info.thread?.role === 'thread' ? subThreadsOf(ui.hosts, session) : [];
    const count = (status: string): number => subs.filter(({ summary }) => summary.status === status).length;
    const line = (
      <SessionLine
        number={number}
        name={info.name}
        mark={ui.attention.markOf(session)}
        role={info.thread?.role}
        waiting={count('waiting')}
        working={count('working')}
        isCutOff={Boolean(cutOff)}
        isFocused={session === ui.focusedSession}
        onClick={() => ui.show(session)}
      />
    );
    const isIndented = info.thread?.role === 'sub';
    const lines: Line[] = [{ key: session.key, element: line }];
    if (cutOff) {
      const element = <DoingLine doing={cutOff.doing} isIndented={isIndented} onClick={() => ui.show(session)} />;
      lines.push({ key: `${session.key}:doing`, element });
    }
    if (!showsBranch(info)) return lines;
    const review = (): void => {
      ui.show(session);
      ui.attempt(ui.runCommand('review'));
    };
    const branch = (
      <BranchLine branch={shownBranch(info) ?? 'no branch'} {...change} isIndented={isIndented} onClick={review} />
    );
    return [...lines, { key: `${session.key}:branch`, element: branch }];
  }
}
