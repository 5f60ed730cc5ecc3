import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';
import { readLines } from './lines.ts';

const FIRST_TAIL_BYTES = 64 * 1024;

const costState = z.object({ totalCostUSD: z.number() });

/** The total that the next Claude Code on this conversation counts on from. Each saves its own on leaving, unless it is killed. */
export async function readSavedCost(path: string): Promise<number> {
  const { size } = await stat(path);
  for (let bytes = FIRST_TAIL_BYTES; ; bytes *= 16) {
    let cost: number | undefined;
    for await (const lines of readLines(path, Math.max(0, size - bytes)))
      for (const line of lines.filter((each) => each.startsWith('{"type":"cost-state"')))
        cost = costState.safeParse(parseJson(line)).data?.totalCostUSD ?? cost;
    if (cost !== undefined || bytes >= size) return cost ?? 0;
  }
}
