// What only Claude Code knows about the cost of ending an idle process.
import * as z from 'zod';
import { log } from '../../system/log.ts';
import type { McpServer } from '../agent.ts';
import type { Controls } from './controls.ts';

const hookListing = z.object({
  hooks: z.array(z.object({ event: z.string(), type: z.string(), disabled: z.boolean().optional() })),
  policy: z.object({ managedOnly: z.boolean(), policyUnreadable: z.boolean().optional() }),
});

const settingsInForce = z.object({
  sources: z.array(
    z.object({
      source: z.string(),
      settings: z.object({ hooks: z.object({ SessionEnd: z.array(z.unknown()).optional() }).optional() }),
    }),
  ),
});

/** Whether ending it would run a `SessionEnd` hook or lose an MCP server's state, or Claude Code can't say. */
export async function mustStayAwake(
  claude: Pick<Controls, 'hooks' | 'settings' | 'mcpServers'>,
  calledServers: readonly string[],
): Promise<boolean> {
  try {
    const { hooks, policy } = hookListing.parse(await claude.hooks());
    // The hooks that run under this policy are not listed.
    if (policy.managedOnly || policy.policyUnreadable) return true;
    // A hook's own call of an MCP server is reported nowhere.
    if (hooks.some(({ event, type, disabled }) => !disabled && (event === 'SessionEnd' || type === 'mcp_tool')))
      return true;
    const { sources } = settingsInForce.parse(await claude.settings());
    if (sources.some(({ source, settings }) => source === 'policySettings' && settings.hooks?.SessionEnd?.length))
      return true;
    const servers = calledServers.length > 0 ? await claude.mcpServers() : [];
    return calledServers.some((called) => !isRemote(called, servers));
  } catch (error) {
    log.warn('Claude Code did not say what its end would set off, so it stays awake', error);
    return true;
  }
}

/** A server that is not listed, such as a subagent's own, may be local. */
function isRemote(called: string, servers: readonly McpServer[]): boolean {
  const matches = servers.filter(({ name }) => serverKey(name) === called);
  return matches.length > 0 && matches.every(({ isLocal }) => !isLocal);
}

/** The matcher of the tools that call an MCP server. */
export const MCP_TOOLS = '^(mcp__|ReadMcpResource)';

/** The server that one of those tools calls. */
export function calledServer(tool: string, input: unknown): string {
  const named = z.object({ server: z.string() }).safeParse(input).data?.server;
  return serverKey(tool.startsWith('mcp__') ? tool.slice('mcp__'.length) : (named ?? ''));
}

/** A server's name as it stands in those of its tools, `mcp__SERVER__TOOL`. */
const serverKey = (name: string): string => name.replace(/[^\w-]/g, '_').replace(/__.*/, '');
