import type { BandLine } from '../../../../components/band.tsx';
import { BLANK_ROW } from '../../../../screen/rows.ts';
import { pagerLine } from './pager.ts';

/** A page of the menu, named by the row at its top. `spill` counts the pages of a row that is taller than one. */
export interface Place {
  readonly cursor: number;
  readonly spill: number;
}

export interface MenuPage {
  readonly lines: readonly BandLine[];
  readonly previous?: Place;
  readonly next?: Place;
}

interface Page extends Place {
  readonly lines: BandLine[];
}

type Blocks = readonly (readonly BandLine[])[];

/** The page that holds the cursor. When there are several, each is exactly `height` lines with its pager. */
export function menuPage(blocks: Blocks, place: Place, height: number, width: number): MenuPage {
  const whole = blocks.flat();
  if (whole.length <= height) return { lines: whole };
  const pages = paginate(blocks, height - 1);
  const index = pages.findLastIndex(
    ({ cursor, spill }) => cursor < place.cursor || (cursor === place.cursor && spill <= place.spill),
  );
  const [previous, next] = [pages[index - 1], pages[index + 1]];
  const wordings = [
    ['↑ previous', '↓ next', `page ${index + 1} of ${pages.length}`],
    ['↑', '↓', `${index + 1}/${pages.length}`],
  ] as const;
  const pager = pagerLine({ kind: 'turn', hasPrevious: !!previous, hasNext: !!next, wordings }, width);
  const lines = Array.from({ length: height - 1 }, (_, line) => pages[index]?.lines[line] ?? BLANK_ROW);
  return { lines: [...lines, pager], previous, next };
}

function paginate(blocks: Blocks, height: number): Page[] {
  const pages: Page[] = [];
  for (const [cursor, block] of blocks.entries()) {
    const open = pages.at(-1);
    if (open?.spill === 0 && open.lines.length + block.length <= height) open.lines.push(...block);
    else
      for (let spill = 0; spill * height < block.length; spill++)
        pages.push({ cursor, spill, lines: block.slice(spill * height, (spill + 1) * height) });
  }
  return pages;
}
