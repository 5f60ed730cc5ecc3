import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { connectLocally } from '../../../src/link/local.ts';
import { withUpdatedItems } from '../../../src/session/items.ts';
import { until } from '../../support/until.ts';

/** A client of the world's running server, for what the command line has no command for. */
export async function connect(world, { start = false } = {}) {
  const { connection } = await connectLocally(world.env, start);
  onTestFinished(() => connection.close());
  return connection;
}

/** Every item of a session, but for messages that were sent again and so stand further down. */
export async function itemsOf(client, session) {
  const state = await client.request('state', { session });
  const items = [];
  for (let page = 0; page <= state.page; page++)
    items.push(...withUpdatedItems(await client.request('page', { session, page }), state.items));
  return items.filter(({ delivery }) => delivery !== 'resent');
}

/** The most memory that a process has ever held. */
export const peakMegabytes = (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

export const occurrences = (text, part) => text.split(part).length - 1;

export async function endServer(world) {
  await world.cli('kill-server');
  await until(() => !world.serverPid());
}
