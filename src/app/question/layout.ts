// Lays out a question: shares its room between its text, its menu, its rule and its footer.
import type { BandContent, BandLine } from '../../components/band.tsx';
import { textWidth, truncate } from '../../screen/measure.ts';
import type { Point, Size, Style, View } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapText } from '../../screen/text/wrap.ts';
import { type MenuState, menuBlocks } from './menu.ts';
import {
  type MenuPage,
  MIN_PAGED,
  menuPage,
  type StepText,
  stepText,
  type TextPage,
  textHeight,
  textPage,
} from './paging.ts';

export interface Footer {
  /** From the fullest wording to the shortest. */
  readonly wordings: readonly string[];
  readonly style?: Style;
}

export interface BandState extends MenuState {
  /** The first line to show of what there is to read. */
  readonly top: number;
  /** Which page of the cursor's row to show, when that row is taller than one. */
  readonly spill: number;
  /** The words at the two ends of the rule. */
  readonly heading: string;
  readonly position: string;
  readonly footer: Footer;
  /** Draws the text that is being written, which takes the place of the rows. */
  readonly field?: (size: Size) => View;
}

export interface BandLayout {
  readonly picture: BandContent;
  readonly caret?: Point;
  /** Missing when the room is too small to show the question, which then can't be answered here. */
  readonly pages?: { readonly prose: TextPage; readonly menu: MenuPage };
}

const MIN_WIDTH = 18;
/** Two rows and their pager. A menu is only squeezed below this when the text would have no room at all. */
const MIN_MENU = 3;
/** What is being approved keeps this much of the room, however long the menu is. */
const DETAILS_SHARE = 1 / 3;
const RULE_MARGINS = 7;

/** Fits any question into any room: never taller than `size`, and with a way to every line that is not shown. */
export function layoutBand(state: BandState, size: Size): BandLayout {
  if (size.width < MIN_WIDTH) return tooSmall(size);
  const prose = stepText(state.step, size.width);
  const layout = arrange(state, prose, size);
  if (prose.details.length === 0 || !layout.picture.rule || !isCramped(layout)) return layout;

  // A request must not show Yes with No, or what it asks for, a page away. Its title makes room by joining the rule.
  const heading = [state.heading, state.step.title].filter(Boolean).join(' · ');
  const fits = prose.title.length === 1 && textWidth(heading + state.position) + RULE_MARGINS <= size.width;
  return fits ? arrange({ ...state, heading }, { ...prose, title: [] }, size) : layout;
}

function isCramped({ pages }: BandLayout): boolean {
  if (!pages) return false;
  const { prose, menu } = pages;
  return (menu.previous ?? menu.next) !== undefined || (prose.lastTop > 0 && prose.size === 1);
}

function arrange(state: BandState, prose: StepText, { width, height }: Size): BandLayout {
  const blocks = menuBlocks(state, width);
  const textNeed = textHeight(prose);
  const menuNeed = state.field ? fieldLines(state, { width, height }).lines.length : blocks.flat().length;
  const [leastText, leastMenu] = [Math.min(textNeed, MIN_PAGED), Math.min(menuNeed, MIN_PAGED)];
  const spare = height - leastText - leastMenu;
  if (spare < 0) return tooSmall({ width, height });

  const footer = spare >= 1 ? footerSpan(state.footer, width) : undefined;
  const rule = spare >= 2 ? ruleWords(state, width) : undefined;
  const room = height - Math.min(spare, 2);
  const menuRoom = Math.min(menuNeed, room - leastText, Math.max(room - textClaim(prose, room), MIN_MENU));

  const text = textPage(prose, state.top, room - menuRoom, width);
  const field = state.field && fieldLines(state, { width, height: menuRoom });
  const menu = field ?? menuPage(blocks, { cursor: state.progress.cursor, spill: state.spill }, menuRoom, width);
  const caret = field?.caret && { x: field.caret.x, y: field.caret.y + text.lines.length + (rule ? 1 : 0) };
  return { picture: { rule, body: [...text.lines, ...menu.lines], footer }, caret, pages: { prose: text, menu } };
}

/** A statement stays whole while the rows are paged. Details can be any length, so the rows come first. */
function textClaim(prose: StepText, room: number): number {
  const need = textHeight(prose);
  if (prose.details.length > 0)
    return Math.min(need, Math.max(prose.title.length + MIN_PAGED, Math.floor(room * DETAILS_SHARE)));
  return need <= room - MIN_PAGED ? need : Math.ceil(room / 2);
}

function fieldLines({ field, progress }: BandState, { width, height }: Size): { lines: BandLine[]; caret?: Point } {
  const label = { spans: [{ text: truncate(progress.writing?.head ?? '', width), style: { bold: true } }] };
  const { rows = [], cursor } = field?.({ width, height: Math.max(1, height - 1) }) ?? {};
  return { lines: [label, ...rows], caret: cursor && { x: cursor.x, y: cursor.y + 1 } };
}

function footerSpan({ wordings, style = DIM }: Footer, width: number): BandContent['footer'] {
  const text = wordings.find((wording) => textWidth(wording) <= width) ?? truncate(wordings.at(-1) ?? '', width);
  return { text, style };
}

function ruleWords({ heading, position }: BandState, width: number): BandContent['rule'] {
  const right = truncate(position, width - RULE_MARGINS);
  return { left: truncate(heading, width - RULE_MARGINS - textWidth(right)), right };
}

const tooSmall = ({ width, height }: Size): BandLayout => ({
  picture: { body: wrapText('! A question waits. Zoom to see it.', width, { bold: true }).slice(0, height) },
});
