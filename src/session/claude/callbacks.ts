// Everything for which Claude Code stops and calls its host: permission prompts, hooks and requests for input.
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  CanUseTool,
  HookCallback,
  HookEvent,
  HookInput,
  HookJSONOutput,
  Options,
} from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { AgentHost } from '../agent.ts';
import { LocationTracker } from './location.ts';
import { askUserPrompt } from './prompts/ask-user.ts';
import { elicit } from './prompts/elicitation.ts';
import { type PermissionRequest, type Prompt, permissionPrompt, sessionGrantFlags } from './prompts/permission.ts';
import { amendedPlanEvents, planPrompt, wantsAutoMode } from './prompts/plan.ts';
import { SendTakeover } from './send-message.ts';
import { calledServer, MCP_TOOLS } from './sleep.ts';
import { askerOf } from './tasks/translate.ts';
import type { ToolInput } from './tools.ts';

type InputOf<Event extends HookEvent> = Extract<HookInput, { hook_event_name: Event }>;

/** Three weeks, which is near a timer's limit. With no server, a hook waits for the next one and does not fail. */
const HOOK_TIMEOUT_SECONDS = 21 * 24 * 60 * 60;

export function callbacksFor(
  host: AgentHost,
  { isAdopted, onAutoModeChosen }: { isAdopted: boolean; onAutoModeChosen(): void },
): Pick<Options, 'canUseTool' | 'hooks' | 'onElicitation'> {
  const sends = new SendTakeover(host);
  const location = new LocationTracker(host, !isAdopted);
  const canUseTool: CanUseTool = async (name, input, request) => {
    if (name === 'SendMessage' && sends.claims(input, request.agentID)) return sends.decide(input, request);
    const { question, decide } = promptFor(host, name, input, request);
    const asker = request.agentID && (await nameAsker(host, request.agentID));
    const answer = await host.ask({ ...question, asker }, request.signal);
    if (!answer) return { behavior: 'deny', message: 'The question was withdrawn before the user answered.' };
    if (question.kind === 'plan') for (const event of amendedPlanEvents(answer)) host.record(event);
    if (wantsAutoMode(question, answer)) onAutoModeChosen();
    const result = decide(answer);
    const flags = sessionGrantFlags(result);
    if (flags.length > 0) host.record({ type: 'configured', patch: { args: [...host.state.info.args, ...flags] } });
    return result;
  };
  // One callback serves them all, since a process keeps its hooks for life, whichever server adopts it.
  const onHook: HookCallback = async (input) => {
    switch (input.hook_event_name) {
      case 'PreToolUse':
        if (input.tool_name === 'SendMessage') return sends.beforeCall(input.tool_input, input.agent_id);
        return recordMcpCall(host, input);
      case 'PostToolUse': {
        if (input.tool_name === 'SendMessage') return sends.afterCall(input.tool_input);
        const [output] = await Promise.all([
          input.tool_name === 'Bash' ? rewriteOutput(host, input) : {},
          location.afterCall(input),
        ]);
        return output;
      }
      case 'UserPromptSubmit': {
        const output = addNote(host, input.prompt);
        await location.beforePrompt(input);
        return output;
      }
      case 'Stop':
        countSchedules(host, input);
        await location.beforeTurnEnds(input);
        return {};
      default:
        return {};
    }
  };
  const on = (matcher?: string) => [{ matcher, hooks: [onHook], timeout: HOOK_TIMEOUT_SECONDS }];
  const hooks: Options['hooks'] = {
    PreToolUse: on(`^SendMessage$|${MCP_TOOLS}`),
    PostToolUse: on('SendMessage|Bash|EnterWorktree|ExitWorktree'),
    UserPromptSubmit: on(),
    Stop: on(),
  };
  return { canUseTool, hooks, onElicitation: (request, { signal }) => elicit(request, host.ask, signal) };
}

const ASKER_TRIES = 20;
const ASKER_PAUSE_MS = 25;

/** Trees are sent in batches, so an agent can ask a moment before the tree that names it. */
async function nameAsker(host: AgentHost, agentId: string): Promise<string> {
  for (let tries = 0; tries < ASKER_TRIES && !askerOf(agentId, host.state); tries++) await sleep(ASKER_PAUSE_MS);
  return askerOf(agentId, host.state) ?? 'an agent';
}

function promptFor(host: AgentHost, name: string, input: ToolInput, request: PermissionRequest): Prompt {
  if (name === 'ExitPlanMode') {
    if (typeof input.plan === 'string') host.record({ type: 'planned', plan: input.plan });
    return planPrompt(input);
  }
  return (
    (name === 'AskUserQuestion' && askUserPrompt(input)) || permissionPrompt(name, input, request, host.state.info.cwd)
  );
}

/** Unlike the stream, a hook hears the calls of workflow agents too. */
function recordMcpCall(host: AgentHost, { tool_name, tool_input }: InputOf<'PreToolUse'>): HookJSONOutput {
  const { mcpServers = [] } = host.state.pending;
  const server = calledServer(tool_name, tool_input);
  if (!mcpServers.includes(server)) host.record({ type: 'pending', patch: { mcpServers: [...mcpServers, server] } });
  return {};
}

const bashResponse = z.looseObject({ stdout: z.string(), interrupted: z.literal(false).optional() });

async function rewriteOutput(host: AgentHost, input: InputOf<'PostToolUse'>): Promise<HookJSONOutput> {
  const response = bashResponse.safeParse(input.tool_response).data;
  const stdout =
    response && (await host.bashOutput({ stdout: response.stdout, fromSubagent: input.agent_id !== undefined }));
  return stdout === undefined
    ? {}
    : { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { ...response, stdout } } };
}

function addNote(host: AgentHost, prompt: string): HookJSONOutput {
  const additionalContext = host.promptNote(prompt);
  return additionalContext ? { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext } } : {};
}

/** Schedules show nowhere but in this hook. */
function countSchedules(host: AgentHost, { session_crons = [] }: InputOf<'Stop'>): void {
  if (session_crons.length !== host.state.pending.schedules)
    host.record({ type: 'pending', patch: { schedules: session_crons.length } });
}
