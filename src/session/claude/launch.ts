// The launch of a process: the questions and checks that keep headless mode to what Claude Code's own UI would do.
import type { Settings } from '@anthropic-ai/claude-agent-sdk';
import type { Ask, QuestionDraft } from '../../question/question.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';
import type { AgentHost } from '../agent.ts';
import { apiKeyOf, keyQuestion, keyStatus, NO_API_KEY, saveKeyAnswer } from './credential.ts';
import {
  legacyAnswers,
  projectServers,
  saveServerAnswer,
  serverQuestion,
  serverStatus,
  withServerAnswer,
} from './prompts/mcp-approval.ts';
import {
  type KnownSettings,
  projectRoot,
  type ReportedSettings,
  readSettings,
  startsFast,
  withDeniedServers,
  withSettings,
} from './settings.ts';

export interface Launch {
  readonly env: Environment;
  readonly args: readonly string[];
  /** Those that could not go in `args`, to be applied before the first message. */
  readonly lateSettings?: Settings;
  readonly approvedKey?: string;
  readonly declinedKey?: string;
  /** The servers in `.mcp.json` that must not start. */
  readonly declinedServers: readonly string[];
  /** It is a sub-thread, which takes no message from other sessions. */
  readonly hasInboxGuard: boolean;
}

/** Asks what has no answer yet, and throws if a question is withdrawn. With nothing to ask it only reads a few files. */
export async function prepareLaunch(host: AgentHost, env: Environment): Promise<Launch> {
  const root = await projectRoot(host.state.info.cwd);
  const settings = readSettings(host.state.info, root, env);
  const key = apiKeyOf(env, settings);
  const declinedKey = key && !(await approveKey(host, key, env, settings)) ? key : undefined;
  const launchEnv = declinedKey ? { ...env, ANTHROPIC_API_KEY: undefined } : env;
  const declinedServers = await approveServers(host, root, env);
  const { thread, fastMode } = host.state.info;
  const added: Settings = {
    ...(declinedKey && apiKeyOf(launchEnv, settings) && NO_API_KEY),
    // Repeated, because Claude Code skips the whole of a settings file that has any mistake.
    ...(declinedServers.length > 0 && { disabledMcpjsonServers: declinedServers }),
    ...((fastMode !== undefined || startsFast(settings)) && { fastMode: fastMode ?? true }),
    ...(thread?.role === 'sub' && { crossSessionInbound: 'refuse' }),
  };
  const args = withDeniedServers(host.state.info.args, declinedServers);
  const allArgs = withSettings(args, added);
  const { env: _, ...late } = added;
  return {
    env: launchEnv,
    args: allArgs ?? args,
    lateSettings: allArgs ? undefined : late,
    approvedKey: declinedKey ? undefined : key,
    declinedKey,
    declinedServers,
    hasInboxGuard: thread?.role === 'sub',
  };
}

/** Checks the settings that Claude Code did load, and throws if it must not be given a message. */
export async function checkSettings(
  host: AgentHost,
  launch: Launch,
  { effective, errors = [] }: ReportedSettings,
): Promise<void> {
  const mistakes = errors.map(({ file, path, message }) => [file, path, message].filter(Boolean).join(': ')).join('\n');
  const missing = missingGuard(launch, effective);
  if (missing) throw new Refusal(`Its settings undo ${missing}.\n${mistakes}`.trim());
  const key = apiKeyOf(launch.env, [effective]);
  const isUnexpected = key && key !== launch.approvedKey;
  if (isUnexpected && (key === launch.declinedKey || !(await approveKey(host, key, launch.env, [effective]))))
    throw new Refusal(
      'Its settings or .claude.json give it an ANTHROPIC_API_KEY that you declined. Remove the key there, or allow it in claude’s /config.',
    );
  if (!mistakes) return;
  const text = `Claude Code runs without these settings:\n${mistakes}`;
  // A session that wakes is not asked again.
  if (host.state.items.some((item) => item.kind === 'notice' && item.text === text)) return;
  if ((await host.ask(mistakesQuestion(mistakes)))?.[0]?.keys[0] !== 'y')
    throw new Refusal(`Its settings have mistakes:\n${mistakes}`);
  host.record({ type: 'noticed', tone: 'warning', text });
}

/** Names a guard of the launch's that is not in force. Managed settings may outrank one, and a mistake may void it. */
function missingGuard({ hasInboxGuard, declinedServers }: Launch, effective: KnownSettings): string | undefined {
  if (hasInboxGuard && !['refuse', 'hold'].includes(effective.crossSessionInbound ?? ''))
    return 'the guard on a sub-thread’s inbox';
  const isDenied = (name: string): boolean =>
    Boolean(effective.deniedMcpServers?.some((each) => each.serverName === name));
  const server = declinedServers.find((name) => serverStatus(name, [effective]) !== 'declined' && !isDenied(name));
  return server && `your refusal of the MCP server ${server}`;
}

async function approveKey(
  host: AgentHost,
  key: string,
  env: Environment,
  settings: readonly KnownSettings[],
): Promise<boolean> {
  const status = keyStatus(key, env, settings);
  if (status !== 'unanswered') return status === 'approved';
  const isApproved = (await requireAnswer(host.ask, keyQuestion(key))) === 'y';
  await saveKeyAnswer(key, isApproved, env).catch((error: unknown) => warnUnsaved(host, error));
  return isApproved;
}

/** Returns the servers that must not start. The files are read again after each answer, which may take hours. */
async function approveServers(host: AgentHost, root: string, env: Environment): Promise<string[]> {
  const { cwd, args } = host.state.info;
  if (args.includes('--strict-mcp-config')) return [];
  for (let answers: KnownSettings = {}; ; ) {
    const servers = projectServers(cwd);
    if (servers.length === 0) return [];
    const settings = [legacyAnswers(root, env), ...readSettings(host.state.info, root, env), answers];
    const server = servers.find(({ name }) => serverStatus(name, settings) === 'unanswered');
    if (!server) return servers.map(({ name }) => name).filter((name) => serverStatus(name, settings) === 'declined');
    const key = await requireAnswer(host.ask, serverQuestion(server, env));
    answers = withServerAnswer(answers, server.name, key);
    await saveServerAnswer(server.name, key, root, env).catch((error: unknown) => {
      // Then neither a file nor a flag would tell Claude Code of the refusal.
      if (key === 'n' && !withSettings(args, { disabledMcpjsonServers: [server.name] })) throw error;
      warnUnsaved(host, error);
    });
  }
}

async function requireAnswer(ask: Ask, question: QuestionDraft): Promise<string> {
  const key = (await ask(question))?.[0]?.keys[0];
  if (!key)
    throw new Refusal(
      'Claude Code was not started, because a question had no answer. Send a message to be asked again.',
    );
  return key;
}

const warnUnsaved = (host: AgentHost, error: unknown): void =>
  host.record({ type: 'noticed', tone: 'warning', text: `Your answer holds for this start only. ${errorText(error)}` });

const mistakesQuestion = (mistakes: string): QuestionDraft => ({
  kind: 'consent',
  summary: 'has mistakes in Claude Code’s settings',
  steps: [
    {
      title: 'Go on without these settings?',
      details: [
        { kind: 'text', text: `${mistakes}\nOne mistake can cost a whole file, with its deny rules and hooks.` },
      ],
      choices: [
        { key: 'y', word: 'yes', head: 'Yes, go on', verdict: 'allow' },
        { key: 'n', word: 'no', head: 'No, I will correct them first', verdict: 'deny' },
      ],
    },
  ],
});
