import type { FastModeState, Query } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import { Refusal } from '../../system/refusal.ts';
import type { AgentHost } from '../agent.ts';
import type { Delta, SessionEvent } from '../events.ts';
import { type Effort, PERMISSION_MODES, type PermissionMode } from '../state.ts';
import { describeCredential } from './credential.ts';
import { type ReportedSettings, reportedSettings } from './settings.ts';
import { modeEvents } from './stream/translate-system.ts';

export interface SlashCommand {
  readonly name: string;
  readonly description: string;
  readonly argumentHint: string;
}

export interface ModelChoice {
  readonly value: string;
  readonly name: string;
  readonly description: string;
}

export interface McpServer {
  readonly name: string;
  readonly status: string;
  readonly error?: string;
  readonly tools: number;
  /** It runs on this machine, and may hold state for this process. */
  readonly isLocal: boolean;
}

export interface FileRewind {
  readonly possible: boolean;
  readonly error?: string;
  readonly files: readonly string[];
  readonly insertions: number;
  readonly deletions: number;
  /** How many files it left as they are: links, and those with no backup. */
  readonly skipped?: number;
}

/** A question beside the conversation, and what Claude said to it. */
export interface Exchange {
  readonly question: string;
  readonly response: string;
}

/** These are on the query, but not in the SDK's types. */
type FullQuery = Query & {
  cancelAsyncMessage(uuid: string): Promise<boolean>;
  getSettings(): Promise<unknown>;
  getHooksListing(): Promise<unknown>;
  askSideQuestion(
    question: string,
    options: { history: readonly Exchange[] },
  ): Promise<{ response: string; synthetic: boolean } | null>;
};

const LOOPBACK = /^\w+:\/\/(localhost|127\.|\[::1\])/;

const startingMode = z.object({ current_permission_mode: z.enum(PERMISSION_MODES) });

/** The requests that a running Claude Code takes, in Mullion's terms. */
export abstract class Controls {
  /** Whether it got as far as answering its first request. */
  hasAnswered = false;
  protected abstract readonly query: Query;

  protected constructor(protected readonly host: AgentHost) {}

  async interrupt(): Promise<void> {
    await this.query.interrupt();
  }

  stopTask(taskId: string): Promise<void> {
    return this.query.stopTask(taskId);
  }

  /** Returns whether the call was a running command or subagent, which now goes on in the background. */
  moveToBackground(callId: string): Promise<boolean> {
    return this.query.backgroundTasks(callId);
  }

  /** Returns whether the message had not started, and now never will. */
  takeBack(messageId: string): Promise<boolean> {
    return (this.query as FullQuery).cancelAsyncMessage(messageId);
  }

  /** Claude answers from the conversation, with no tools, and neither question nor answer joins it. */
  async askSideQuestion(question: string, history: readonly Exchange[]): Promise<string> {
    const answer = await (this.query as FullQuery).askSideQuestion(question, { history });
    // A synthetic answer is Claude Code's own word on what went wrong.
    if (!answer?.response || answer.synthetic)
      throw new Refusal(`Claude gave no answer. ${answer?.response ?? ''}`.trim());
    return answer.response;
  }

  async setModel(model: string | null): Promise<void> {
    await this.query.setModel(model ?? undefined);
    this.host.record({ type: 'configured', patch: { model } });
    // Only some models have a fast mode, and the next turn tells.
    this.reportSpeed('off');
    await this.reportModel();
  }

  setEffort(effortLevel: Effort | null): Promise<void> {
    return this.query.applyFlagSettings({ effortLevel });
  }

  /** Claude Code may settle on another mode than the one asked for. */
  async setMode(wanted: PermissionMode): Promise<void> {
    const mode = (await this.query.setPermissionMode(wanted))?.mode ?? wanted;
    for (const event of modeEvents(mode, this.host.state)) this.record(event);
  }

  /**
   * `SendMessage` has too many forms of address to catch at the sender, so a sub-thread refuses what its thread did not
   * ask to send. This is for a change of role: a process that starts as a sub-thread refuses for all its life.
   */
  guardInbox(): Promise<void> {
    const isSubThread = this.host.state.info.thread?.role === 'sub';
    return this.query.applyFlagSettings({ crossSessionInbound: isSubThread ? 'refuse' : null });
  }

  /** A variable set this way can't be unset again, short of a restart. */
  setEnvironment(env: Record<string, string>): Promise<void> {
    return this.query.applyFlagSettings({ env });
  }

  /** The settings in force, managed ones included, for the reader to parse. */
  settings(): Promise<unknown> {
    return (this.query as FullQuery).getSettings();
  }

  /** Nothing where Claude Code does not say. */
  async reportedSettings(): Promise<ReportedSettings | undefined> {
    return reportedSettings.safeParse(await this.settings().catch(() => undefined)).data;
  }

  /** The hooks in force, those of plugins included, for the reader to parse. */
  hooks(): Promise<unknown> {
    return (this.query as FullQuery).getHooksListing();
  }

  async commands(): Promise<SlashCommand[]> {
    const commands = await this.query.supportedCommands();
    const offered = commands.filter(
      ({ name, description }) => !name.startsWith('_') && !description.startsWith('(removed)'),
    );
    return offered.map(({ name, description, argumentHint }) => ({ name, description, argumentHint }));
  }

  async models(): Promise<ModelChoice[]> {
    const models = await this.query.supportedModels();
    return models.map(({ value, displayName, description }) => ({ value, name: displayName, description }));
  }

  async mcpServers(): Promise<McpServer[]> {
    const servers = await this.query.mcpServerStatus();
    return servers.map(({ name, status, error, tools, config }) => ({
      name,
      status,
      error,
      tools: tools?.length ?? 0,
      isLocal: !config || 'command' in config || ('url' in config && LOOPBACK.test(config.url)),
    }));
  }

  reconnectMcpServer(name: string): Promise<void> {
    return this.query.reconnectMcpServer(name);
  }

  toggleMcpServer(name: string, enabled: boolean): Promise<void> {
    return this.query.toggleMcpServer(name, enabled);
  }

  /** Only a dry run lists the files. */
  async rewindFiles(messageId: string, options: { dryRun: boolean }): Promise<FileRewind> {
    const {
      canRewind,
      error,
      filesChanged = [],
      insertions = 0,
      deletions = 0,
      skippedLinks: skipped,
    } = await this.query.rewindFiles(messageId, options);
    return { possible: canRewind, error, files: filesChanged, insertions, deletions, skipped };
  }

  /** The stream names the model and the mode only when a turn opens, and the title needs them before that. */
  protected async reportSettings(): Promise<void> {
    const initial = await this.query.initializationResult();
    const [mode, credential] = [
      startingMode.safeParse(initial).data?.current_permission_mode,
      describeCredential(initial.account),
    ];
    this.hasAnswered = true;
    const { meters } = this.host.state;
    if (mode && mode !== meters.mode) this.host.record({ type: 'metered', patch: { mode } });
    if (credential !== meters.credential) this.host.record({ type: 'metered', patch: { credential } });
    this.reportSpeed(initial.fast_mode_state);
    if (!meters.model) await this.reportModel();
  }

  protected reportSpeed(state: FastModeState | undefined): void {
    const isFast = state === 'on';
    if (state && isFast !== (this.host.state.meters.isFast ?? false))
      this.host.record({ type: 'metered', patch: { isFast } });
  }

  /** Plan mode may have a model of its own, as with `opusplan`. The stream names only the other, so Claude Code is asked. */
  protected record(event: SessionEvent | Delta): void {
    const wasPlanning = this.host.state.meters.mode === 'plan';
    const { model, mode } = event.type === 'metered' ? event.patch : {};
    if (!(wasPlanning && model)) this.host.record(event);
    if (wasPlanning ? model || mode : mode === 'plan') this.reportModel().catch(() => {});
  }

  private async reportModel(): Promise<void> {
    const isPlanning = this.host.state.meters.mode === 'plan';
    const { model } = isPlanning
      ? await this.query.getContextUsage({ detail: 'summary' })
      : ((await this.reportedSettings())?.applied ?? this.host.state.info);
    // After a change of mode, a newer request has the answer.
    const isCurrent = isPlanning === (this.host.state.meters.mode === 'plan');
    // The size of another model's window is unknown until it has had a turn.
    if (model && isCurrent && model !== this.host.state.meters.model)
      this.host.record({ type: 'metered', patch: { model, contextWindow: 0 } });
  }
}
