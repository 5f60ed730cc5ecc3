// The control requests that a running Claude Code takes. `AgentProcess` says what each is for.
import type { FastModeState, Query } from '@anthropic-ai/claude-agent-sdk';
import PQueue from 'p-queue';
import * as z from 'zod';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';
import type { AgentHost, Exchange, FileRewind, McpServer, ModelChoice, SlashCommand } from '../agent.ts';
import type { Delta, SessionEvent } from '../events.ts';
import { type Effort, modesAfter, PERMISSION_MODES, type PermissionMode, type StatusSpan } from '../state.ts';
import { retentionDaysIn } from './conversations/retention.ts';
import { describeCredential } from './credential.ts';
import { QUIET } from './environment.ts';
import { type ReportedSettings, reportedSettings } from './settings.ts';
import { mustStayAwake } from './sleep.ts';
import { runStatusLine } from './status-line.ts';
import { modeEvents } from './stream/translate-system.ts';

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

export abstract class Controls {
  hasAnswered = false;
  isQuiet = false;
  protected abstract readonly query: Query;
  abstract readonly ready: Promise<void>;
  /** The user has approved a plan for auto mode, and its call has not finished yet. */
  protected wantsAutoMode = false;
  /** Each press of Shift+Tab goes on from the mode that the one before it reached. */
  private readonly modeChanges = new PQueue({ concurrency: 1 });

  protected constructor(protected readonly host: AgentHost) {}

  async interrupt(): Promise<void> {
    await this.query.interrupt();
  }

  stopTask(taskId: string): Promise<void> {
    return this.query.stopTask(taskId);
  }

  moveToBackground(callId: string): Promise<boolean> {
    return this.query.backgroundTasks(callId);
  }

  takeBack(messageId: string): Promise<boolean> {
    return (this.query as FullQuery).cancelAsyncMessage(messageId);
  }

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

  /** Claude Code refuses a mode that the account or the settings rule out, and then the next one is tried. */
  cycleMode(): Promise<PermissionMode | undefined> {
    return this.modeChanges.add(async () => {
      await this.ready;
      const { meters, info } = this.host.state;
      for (const mode of modesAfter(meters.mode ?? 'default', info.mayBypass))
        if (await this.setMode(mode).then(() => true, logFailure('debug', `The mode ${mode} was refused`))) return mode;
      return undefined;
    });
  }

  /** Claude Code may choose another mode than the one asked for. */
  private async setMode(wanted: PermissionMode): Promise<void> {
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

  /** Variables set this way outrank the `env` of the user's settings, and can't be unset. */
  quiet(): Promise<void> {
    this.isQuiet = true;
    return this.query.applyFlagSettings({ env: QUIET });
  }

  /** The protocol has no ping, and this request is cheap. An error is an answer too. */
  async ping(): Promise<void> {
    await this.query.mcpServerStatus().catch(logFailure('debug', 'A ping failed'));
  }

  mustStayAwake(): Promise<boolean> {
    return mustStayAwake(this, this.host.state.pending.mcpServers ?? []);
  }

  async statusLine(env: Environment): Promise<StatusSpan[][] | undefined> {
    const settings = await this.reportedSettings();
    return settings && runStatusLine(this.host.state, env, settings);
  }

  /** The settings in force, managed ones included, for the reader to parse. */
  settings(): Promise<unknown> {
    return (this.query as FullQuery).getSettings();
  }

  /** Nothing where Claude Code does not say. */
  protected async reportedSettings(): Promise<ReportedSettings | undefined> {
    const settings = await this.settings().catch(logFailure('debug', 'Claude Code did not give its settings'));
    return reportedSettings.safeParse(settings).data;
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

  protected async reportRetention(): Promise<void> {
    const retentionDays = retentionDaysIn(await this.settings());
    if (retentionDays && retentionDays !== this.host.state.info.retentionDays)
      this.host.record({ type: 'configured', patch: { retentionDays } });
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
    if (wasPlanning ? model || mode : mode === 'plan')
      this.reportModel().catch(logFailure('debug', 'Claude Code did not name its model'));
    if (this.wantsAutoMode) this.enterAutoMode(event);
  }

  /** As part of a plan's approval, Claude Code would enter auto mode even where the settings rule it out. */
  private enterAutoMode({ type }: SessionEvent | Delta): void {
    if (type === 'turn-ended' || type === 'tool-finished') this.wantsAutoMode = false;
    if (type !== 'tool-finished') return;
    this.setMode('auto').catch((error: unknown) =>
      this.host.record({ type: 'noticed', tone: 'warning', text: `Claude asks first instead. ${errorText(error)}` }),
    );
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
