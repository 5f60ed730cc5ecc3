// Claude Code's command-line flags, as users pass them on with `mullion new -- FLAGS`.

/** The flags for what a session keeps itself, by the field that each one sets. */
const FIELDS: Readonly<Record<string, string>> = {
  '--model': 'model',
  '--effort': 'effort',
  '--permission-mode': 'permissionMode',
  '--name': 'name',
};

const BYPASS = '--dangerously-skip-permissions';

/**
 * Takes the model, effort, mode and name out of the flags for Claude Code. Passed on at every start, they would undo
 * each later change, and put a session that has stopped bypassing permissions back into that mode.
 */
export function parseFlags(flags: readonly string[]): { fields: Record<string, string>; args: string[] } {
  const fields: Record<string, string> = {};
  const args: string[] = [];
  const rest = [...flags];
  for (let flag = rest.shift(); flag !== undefined; flag = rest.shift()) {
    const [, name = '', joined] = /^(--[a-z-]+)(?:=(.*))?$/s.exec(flag) ?? [];
    const field = FIELDS[name];
    if (field) fields[field] = joined ?? rest.shift() ?? '';
    else if (flag !== BYPASS) args.push(flag);
  }
  return { fields: flags.includes(BYPASS) ? { ...fields, permissionMode: 'bypassPermissions' } : fields, args };
}

export const folderFlag = (folder: string): string => `--add-dir=${folder}`;
