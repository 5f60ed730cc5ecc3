/** Sends a message and resolves to Claude's reply. It fails the test if the session fails or asks something. */
export const reply = async (world, session, text, options = {}) =>
  (await world.cli('send', session, '--wait', '--timeout', '45', text, options)).stdout;

/** The Claude Code processes of a world's sessions, whichever server started them. */
export function claudesOf(world) {
  const all = world.sessionProcesses().filter(({ command }) => command.includes('stream-json'));
  // A wrapper's child, or a fork that has yet to run its own program, has the same arguments.
  return all.filter(({ parent }) => !all.some(({ pid }) => pid === parent));
}
