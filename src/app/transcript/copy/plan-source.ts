import type { Chunk } from '../../../screen/text/chunk.ts';
import { type Entry, type Plan, partRows } from '../entry.ts';
import type { Place } from '../place.ts';
import type { Cut } from './markdown-source.ts';

/** After the gap and the call's own line. */
const FIRST_PLAN_PART = 2;

/** Where a drawn row is in a call's plan, if it is. Rows are counted, as a folded call draws the plan as one part. */
export function rowInPlan(entry: Entry, plan: Plan, place: Place, width: number): Omit<Cut, 'character'> | undefined {
  if (place.part < FIRST_PLAN_PART) return undefined;
  let row = place.row;
  for (let part = FIRST_PLAN_PART; part < place.part; part++) row += partRows(entry, part, width).length;
  return locate(plan.chunks, row, width);
}

function locate(chunks: readonly Chunk[], wanted: number, width: number): Omit<Cut, 'character'> | undefined {
  let row = wanted;
  for (const [chunk, { rows }] of chunks.entries()) {
    if (row < rows(width).length) return { chunk, row };
    row -= rows(width).length;
  }
  return undefined;
}
