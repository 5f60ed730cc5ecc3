// The permission prompt for a tool call: its wording, its choices and the rules that Always saves.
import type { CanUseTool, PermissionResult, PermissionUpdate } from '@anthropic-ai/claude-agent-sdk';
import type { Answer, Choice, Detail, QuestionDraft } from '../../../question/question.ts';
import { oneLine } from '../../../text/format.ts';
import type { ToolCall } from '../../items.ts';
import { withEditHunks } from '../edits.ts';
import { folderFlag } from '../flags.ts';
import { type ToolInput, toolCallOf } from '../tools.ts';

/** A permission request. The SDK passes one field that its types lack: that the call may be approved only with all of it in view. */
export type PermissionRequest = Parameters<CanUseTool>[2] & { readonly requiresUserInteraction?: boolean };

/** A question for the user, and what each answer means to Claude Code. */
export interface Prompt {
  readonly question: QuestionDraft;
  decide(answer: Answer): PermissionResult;
}

export const denyChoice = (head: string, prompt: string): Choice => ({
  key: 'n',
  word: 'no',
  head,
  verdict: 'deny',
  input: { prompt },
});

export const denial = (opening: string, reason: string | undefined): PermissionResult => ({
  behavior: 'deny',
  message: reason?.trim() ? `${opening} They said: ${reason}` : opening,
});

export function permissionPrompt(name: string, input: ToolInput, request: PermissionRequest, cwd: string): Prompt {
  const call = toolCallOf(name, input, cwd);
  const isOnlyOnce = request.suppressAlwaysAllowRule || request.autoModeUnchecked;
  const grants = isOnlyOnce ? [] : persistentGrants(request.suggestions ?? []);
  const always: Choice[] = grants.length > 0 ? [alwaysChoice(grants)] : [];
  const choices: Choice[] = [
    // Claude Code marks the calls that one stray key must not approve.
    { key: request.defaultToNo ? 'yes' : 'y', word: 'yes', head: 'Yes', verdict: 'allow' },
    ...always,
    { ...denyChoice('No, and say why', 'Why not? (optional)'), recommended: request.defaultToNo },
  ];
  const { title, verb } = wordingOf(call, request);
  const warnings = warningsOf(request, cwd).map((text): Detail => ({ kind: 'text', text }));
  const summary = oneLine(`wants to ${verb}`);
  const { command, description: _description, timeout: _timeout, ...rest } = input;
  const needsFullView = request.defaultToNo || request.requiresUserInteraction;
  const summaryIsWhole = summary === `wants to run ${command}` && Object.keys(rest).length === 0 && !needsFullView;
  return {
    question: {
      kind: 'permission',
      summary,
      summaryIsWhole,
      steps: [{ title, details: [...withEditHunks(name, input, call.details), ...warnings], choices }],
    },
    decide: ([answer]) => {
      const key = answer?.keys[0];
      if (key === 'a') return { behavior: 'allow', updatedInput: input, updatedPermissions: grants };
      if (key === 'y' || key === 'yes') return { behavior: 'allow', updatedInput: input };
      return denial('The user refused this tool call.', answer?.text);
    },
  };
}

/** What the call itself does not show. */
function warningsOf({ title, description, decisionReason, blockedPath }: PermissionRequest, cwd: string): string[] {
  const isOutside = blockedPath !== undefined && !`${blockedPath}/`.startsWith(`${cwd}/`);
  // Without a title of its own, the description only repeats the call.
  const lines = [title && description, decisionReason, isOutside && `Outside the session’s folder: ${blockedPath}`];
  return lines.flatMap((line) => (line ? [line] : []));
}

function wordingOf({ name, subject }: ToolCall, { title }: PermissionRequest): { title: string; verb: string } {
  switch (name) {
    case 'Bash':
      return { title: 'Run this command?', verb: `run ${subject}` };
    case 'Edit':
      return { title: 'Make this edit?', verb: `edit ${subject}` };
    case 'Write':
      return { title: 'Write this file?', verb: `write ${subject}` };
    case 'Read':
      return { title: 'Read this file?', verb: `read ${subject}` };
    case 'Workflow':
      return { title: 'Launch this workflow?', verb: subject ? `launch the workflow ${subject}` : 'launch a workflow' };
    default:
      return { title: title ?? `Allow ${name}?`, verb: `use ${name} ${subject}` };
  }
}

/** The narrowest of Claude Code's suggestions: allowing one command for good must not also start accepting edits. */
function persistentGrants(suggestions: readonly PermissionUpdate[]): PermissionUpdate[] {
  const rules = suggestions.filter(({ type }) => type === 'addRules');
  return rules.length > 0 ? rules : suggestions.filter(({ type }) => type === 'setMode' || type === 'addDirectories');
}

/** The flags that repeat a grant for the session, which would otherwise end with its process. */
export function sessionGrantFlags(result: PermissionResult): string[] {
  const grants = result.behavior === 'allow' ? (result.updatedPermissions ?? []) : [];
  return grants
    .filter(({ destination }) => destination === 'session')
    .flatMap((grant) => {
      if (grant.type === 'addDirectories') return grant.directories.map(folderFlag);
      return grant.type === 'addRules' && grant.behavior === 'allow'
        ? grantText(grant).map((rule) => `--allowedTools=${rule}`)
        : [];
    });
}

const SCOPES: Readonly<Record<PermissionUpdate['destination'], string>> = {
  session: 'in this session',
  cliArg: 'in this session',
  localSettings: 'in this project',
  projectSettings: 'in this project, for everyone',
  userSettings: 'in every project',
};

function alwaysChoice(grants: readonly PermissionUpdate[]): Choice {
  const scopes = new Set(grants.map(({ destination }) => SCOPES[destination]));
  return {
    key: 'a',
    word: 'always',
    head: `Always, ${[...scopes].join(' and ')}`,
    tail: grants.flatMap(grantText).join(', '),
  };
}

function grantText(grant: PermissionUpdate): string[] {
  if ('rules' in grant)
    return grant.rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName));
  if ('directories' in grant) return grant.directories.map((folder) => `access to ${folder}`);
  return [grant.mode === 'acceptEdits' ? 'accept all edits' : `${grant.mode} mode`];
}
