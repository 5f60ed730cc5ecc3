import { familyOf } from './processes.ts';

/** Sends a message and resolves to Claude's reply. It fails the test if the session fails or asks something. */
export const reply = async (world, session, text, options = {}) =>
  (await world.cli('send', session, '--wait', '--timeout', '45', text, options)).stdout;

/** The Claude Code processes of a world's server. */
export function claudesOf(world) {
  const server = world.serverPid();
  return familyOf([server]).filter(({ parent, command }) => parent === server && command.includes('stream-json'));
}
