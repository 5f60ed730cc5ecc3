// Side questions (/btw), and the page that shows their answers.
import type { TypedInput } from '../../../screen/input/events.ts';
import { BLANK_ROW, type Row, textRow } from '../../../screen/rows.ts';
import type { Chunk } from '../../../screen/text/chunk.ts';
import { cacheRows } from '../../../screen/text/chunk.ts';
import { markdownRows } from '../../../screen/text/markdown.ts';
import { DIM, decoration } from '../../../screen/text/spans.ts';
import { wrapSpans } from '../../../screen/text/wrap.ts';
import { Refusal } from '../../../system/refusal.ts';
import { printable } from '../../../text/printable.ts';
import { memo } from '../../frame/cache.ts';
import type { Session } from '../../model/session.ts';
import { Reader } from '../../overlays/reader.ts';
import type { Dialogs, Feedback, TerminalAccess } from '../../ui.ts';

interface Exchange {
  readonly question: string;
  readonly response?: string;
}

const KEPT_EXCHANGES = 20;
const PREFIXES = { first: [decoration('❯ ', { color: 'cyan' })], rest: [decoration('  ')] };

type SideUi = Pick<Dialogs, 'overlays'> & Pick<Feedback, 'toast'> & Pick<TerminalAccess, 'copy'>;

/** What was asked beside one conversation, oldest first. */
interface Exchanges {
  readonly conversation: string | null;
  list: readonly Exchange[];
}

/** They are no part of the conversation, so only this client knows them. */
export class SideQuestions {
  private exchanges: Exchanges | undefined;

  constructor(
    private readonly ui: SideUi,
    private readonly session: Session,
  ) {}

  /** With no question, it shows the earlier ones again. */
  async ask(question: string): Promise<void> {
    const { ui, session } = this;
    const { conversation } = session.summary.info;
    const exchanges = this.exchanges?.conversation === conversation ? this.exchanges : { conversation, list: [] };
    this.exchanges = exchanges;
    if (!question && exchanges.list.length === 0) throw new Refusal('Write a question after /btw.');
    const close = ui.overlays.open(new SidePage(ui, session.name, exchanges));
    if (!question) return;
    const history = exchanges.list.flatMap(({ question, response }) => (response ? [{ question, response }] : []));
    const asked = { question };
    exchanges.list = [...exchanges.list, asked].slice(-KEPT_EXCHANGES);
    try {
      const response = await session.call('askSideQuestion', { question, history });
      exchanges.list = exchanges.list.map((exchange) => (exchange === asked ? { question, response } : exchange));
      if (!(ui.overlays.top instanceof SidePage))
        ui.toast(`${session.name} has answered your side question. /btw shows it.`);
    } catch (error) {
      exchanges.list = exchanges.list.filter((exchange) => exchange !== asked);
      close();
      throw error;
    }
  }
}

class SidePage extends Reader {
  constructor(
    private readonly ui: SideUi,
    name: string,
    private readonly exchanges: Exchanges,
  ) {
    const layout = memo(layoutOf);
    super(`Side questions to ${name}`, (width) => layout(exchanges.list)(width));
  }

  override get footer(): string {
    return `c copies the answer · ${super.footer}`;
  }

  override handle(input: TypedInput): boolean {
    const response = this.exchanges.list.at(-1)?.response;
    if (input.type !== 'key' || input.name !== 'c' || !response) return super.handle(input);
    this.ui.copy(response);
    return true;
  }
}

/** The newest comes first, so that it is in view. */
const layoutOf = (list: readonly Exchange[]): Chunk['rows'] =>
  cacheRows((width) => list.toReversed().flatMap((exchange) => exchangeRows(exchange, width)));

const exchangeRows = ({ question, response }: Exchange, width: number): Row[] => [
  ...wrapSpans([{ text: printable(question), style: { bold: true } }], width, PREFIXES),
  BLANK_ROW,
  ...(response ? markdownRows(response, width) : [textRow('◐ Answering', DIM)]),
  BLANK_ROW,
];
