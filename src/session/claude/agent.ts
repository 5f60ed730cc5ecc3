// Claude Code as an `Agent`. Code outside this folder imports nothing else from it.
import type { Agent } from '../agent.ts';
import { findClaude } from './binary.ts';
import { conversations } from './conversations/index.ts';
import { handoffArguments, handoffEnvironment } from './conversations/own-ui.ts';
import { readLogin, runClaude } from './credential.ts';
import { QUIET, USER_MESSAGES } from './environment.ts';
import { trustedFolders } from './files.ts';
import { folderFlag, parseFlags } from './flags.ts';
import { ClaudeProcess, canAdopt, loadSdk } from './process.ts';

export const claudeCode: Agent = {
  conversations,
  quietEnvironment: { ...QUIET, ...USER_MESSAGES },
  load: loadSdk,
  start: ClaudeProcess.start,
  canAdopt,
  adopt: ClaudeProcess.adopt,
  handoffCommand(state, target, sessionEnv, callerEnv) {
    const env = handoffEnvironment(sessionEnv, callerEnv);
    return { file: findClaude(env), args: handoffArguments(state, target, env), env };
  },
  findBinary: findClaude,
  version: async (env) => (await runClaude(env, ['--version'])).output,
  readLogin,
  trustedFolders,
  parseFlags,
  folderFlag,
};
