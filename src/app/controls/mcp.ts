// The list of a session's MCP servers, with reconnect, enable and disable.
import { STATUS_MARKS } from '../../components/status.ts';
import type { Choice } from '../../question/question.ts';
import type { Span } from '../../screen/rows.ts';
import { plural } from '../../text/format.ts';
import type { SessionContext } from '../commands/command.ts';

const MARKS: Readonly<Record<string, Span>> = {
  connected: STATUS_MARKS.unseen,
  pending: STATUS_MARKS.working,
  'needs-auth': STATUS_MARKS.waiting,
  failed: STATUS_MARKS.failed,
};

const CHANGES = { r: 'reconnect', e: 'enable', d: 'disable' } as const;

/** Lists the servers, and comes back to the list after each change. */
export async function manageMcp(context: SessionContext): Promise<void> {
  const { ui, session } = context;
  const entries = (await session.call('mcpServers', {})).map((server) => ({
    value: server,
    label: server.name,
    mark: MARKS[server.status] ?? STATUS_MARKS.idle,
    note: [server.status, server.status === 'connected' && plural(server.tools, 'tool'), server.error]
      .filter(Boolean)
      .join(' · '),
  }));
  const server = await ui.pick({
    title: 'MCP servers',
    entries,
    empty: 'No MCP server. `claude mcp add` sets one up.',
  });
  if (!server) return;
  const choices: Choice[] =
    server.status === 'disabled'
      ? [{ key: 'e', head: 'Enable' }]
      : [
          { key: 'r', head: 'Reconnect' },
          { key: 'd', head: 'Disable' },
        ];
  const statement =
    server.status === 'needs-auth' ? 'To sign in to it, type /claude and use /mcp there.' : server.error;
  const key = (await ui.choose({ title: server.name, statement, choices }))?.keys[0] as
    | keyof typeof CHANGES
    | undefined;
  if (key) await session.call('changeMcpServer', { name: server.name, change: CHANGES[key] });
  await manageMcp(context);
}
