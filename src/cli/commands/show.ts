// `mullion show`.
import type { Link } from '../../link/link.ts';
import { type Item, withUpdatedItems } from '../../session/items.ts';
import { transcriptText } from '../../session/plain.ts';
import type { SessionState } from '../../session/state.ts';
import { summarize } from '../../session/summary.ts';
import { encodeItem } from '../../store/format.ts';
import { type CliCommand, SESSION, withSession } from '../command.ts';
import { printResult } from '../print.ts';
import { sessionJson } from './ls.ts';

export const showCommand: CliCommand<{ session: string }> = {
  command: 'show <session>',
  describe: "Print a session's whole transcript",
  builder: (yargs) => yargs.positional('session', SESSION),
  handler: (args) =>
    withSession(args, async (link, { info }) => {
      const state = await link.call('state', { session: info.id });
      const items = await allItems(link, state);
      const json = {
        ...sessionJson(summarize(state)),
        items: items.map(encodeItem),
        queue: state.queue,
        meters: state.meters,
      };
      printResult(args, json, transcriptText(state, items, link.now()));
    }),
};

async function allItems(link: Link, state: SessionState): Promise<Item[]> {
  const session = state.info.id;
  const items: Item[] = [];
  // One page at a time, since a server drops a client that has too much waiting for it.
  for (let page = 0; page <= state.page; page++) {
    const live = state.items.filter((item) => item.page === page);
    const stored = page < state.page ? withUpdatedItems(await link.call('page', { session, page }), live) : live;
    for (const item of stored) if (item.kind !== 'retracted') items.push(await withFullResult(link, session, item));
  }
  return items;
}

async function withFullResult(link: Link, session: string, item: Item): Promise<Item> {
  if (item.kind !== 'tool' || item.result?.fullLength === undefined) return item;
  const text = await link.call('fullResult', { session, id: item.id });
  return { ...item, result: { outcome: item.result.outcome, text } };
}
