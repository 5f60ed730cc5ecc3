// Finds the Claude Code binary.
import { accessSync, constants, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, isAbsolute, join } from 'node:path';
import { log } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';

const SDK = '@anthropic-ai/claude-agent-sdk';
const INSTALL = 'Install Claude Code, or set MULLION_CLAUDE to its path';

/** The Claude Code to run: `MULLION_CLAUDE`, else `claude` on PATH, else the SDK's own. */
export function findClaude(env: Environment): string {
  const chosen = env.MULLION_CLAUDE;
  const found = chosen ? locate(chosen, env) : (locate('claude', env) ?? bundledClaude());
  if (found) return found;
  if (!chosen) throw new Refusal(`Claude Code was not found. ${INSTALL}, then send your message again.`);
  throw new Refusal(
    `Claude Code was not found: MULLION_CLAUDE is ${chosen}, which is not a program. Correct or unset it, then send your message again.`,
  );
}

function bundledClaude(): string | undefined {
  const platform = `${SDK}-${process.platform}-${process.arch}`;
  const require = createRequire(createRequire(import.meta.url).resolve(SDK));
  const folders = require.resolve.paths(platform) ?? [];
  return [platform, `${platform}-musl`]
    .flatMap((name) => folders.map((folder) => join(folder, name, 'claude')))
    .find(isProgram);
}

// A relative PATH entry is passed over: it would run whatever a project calls `claude`.
function locate(command: string, env: Environment): string | undefined {
  const candidates = command.includes('/')
    ? [command]
    : (env.PATH ?? '').split(delimiter).map((folder) => join(folder, command));
  return candidates.filter(isAbsolute).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch (error) {
    log.debug(`${path} can't be run`, error);
    return false;
  }
}
