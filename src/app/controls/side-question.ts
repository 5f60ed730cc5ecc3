import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Row, textRow } from '../../screen/rows.ts';
import { type Chunk, cacheRows } from '../../screen/text/chunk.ts';
import { markdownRows } from '../../screen/text/markdown.ts';
import { DIM, decoration } from '../../screen/text/spans.ts';
import { wrapSpans } from '../../screen/text/wrap.ts';
import { Refusal } from '../../system/refusal.ts';
import { printable } from '../../text/printable.ts';
import { Reader } from '../overlays/reader.ts';
import type { Pane, Ui } from '../ui.ts';

interface Exchange {
  readonly question: string;
  readonly response?: string;
}

/** The side questions of one conversation. They are no part of it, so only this client knows them. */
interface SideTalk {
  readonly conversation: string | null;
  /** Oldest first. */
  list: readonly Exchange[];
}

const KEPT_EXCHANGES = 20;
const PREFIXES = { first: [decoration('❯ ', { color: 'cyan' })], rest: [decoration('  ')] };

const byPane = new WeakMap<Pane, SideTalk>();

/** With no question, it shows the earlier ones again. */
export async function askSideQuestion(pane: Pane, question: string): Promise<void> {
  const { ui, session } = pane;
  const talk = talkOf(pane);
  if (!question && talk.list.length === 0) throw new Refusal('Write a question after /btw.');
  const page = new SidePage(ui, session.name, talk);
  const close = ui.open(page);
  if (!question) return;
  const history = talk.list.flatMap(({ question, response }) => (response ? [{ question, response }] : []));
  const asked = { question };
  talk.list = [...talk.list, asked].slice(-KEPT_EXCHANGES);
  try {
    const response = await session.call('askSideQuestion', { question, history });
    talk.list = talk.list.map((exchange) => (exchange === asked ? { question, response } : exchange));
    if (!(ui.overlays.top instanceof SidePage))
      ui.toast(`${session.name} has answered your side question. /btw shows it.`);
  } catch (error) {
    talk.list = talk.list.filter((exchange) => exchange !== asked);
    close();
    throw error;
  }
}

function talkOf(pane: Pane): SideTalk {
  const { conversation } = pane.session.summary.info;
  const known = byPane.get(pane);
  const talk = known?.conversation === conversation ? known : { conversation, list: [] };
  byPane.set(pane, talk);
  return talk;
}

class SidePage extends Reader {
  constructor(
    private readonly ui: Ui,
    name: string,
    private readonly talk: SideTalk,
  ) {
    super(`Side questions to ${name}`, (width) => layoutOf(talk.list)(width));
  }

  override get footer(): string {
    return `c copies the answer · ${super.footer}`;
  }

  override handle(input: TypedInput): boolean {
    const response = this.talk.list.at(-1)?.response;
    if (input.type !== 'key' || input.name !== 'c' || !response) return super.handle(input);
    this.ui.copy(response);
    return true;
  }
}

const layouts = new WeakMap<readonly Exchange[], Chunk['rows']>();

/** The newest comes first, so that it is in view. */
function layoutOf(list: readonly Exchange[]): Chunk['rows'] {
  const layout =
    layouts.get(list) ?? cacheRows((width) => list.toReversed().flatMap((exchange) => exchangeRows(exchange, width)));
  layouts.set(list, layout);
  return layout;
}

const exchangeRows = ({ question, response }: Exchange, width: number): Row[] => [
  ...wrapSpans([{ text: printable(question), style: { bold: true } }], width, PREFIXES),
  BLANK_ROW,
  ...(response ? markdownRows(response, width) : [textRow('◐ Answering', DIM)]),
  BLANK_ROW,
];
