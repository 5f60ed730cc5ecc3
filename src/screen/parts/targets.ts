import { type DOMElement, measureElement } from 'ink';
import { createContext } from 'react';
import type { Target } from '../rows.ts';

/** The boxes of one Ink root that do something when clicked. */
export type ClickableBoxes = Map<DOMElement, () => void>;

export const ClickableBoxesContext = createContext<ClickableBoxes | undefined>(undefined);

/** The targets on each line that has any. A box comes after the boxes around it, so that it gets the click. */
export function targetsByLine(boxes: ClickableBoxes): Map<number, Target[]> {
  const lines = new Map<number, Target[]>();
  for (const [box, onClick] of [...boxes].sort(([a], [b]) => depth(a) - depth(b))) {
    const { x, y, width, height } = measureElement(box);
    const target = { from: x, to: x + width, onClick };
    for (let line = y; line < y + height; line++) lines.set(line, [...(lines.get(line) ?? []), target]);
  }
  return lines;
}

export const sameTargets = (a: readonly Target[] = [], b: readonly Target[] = []): boolean =>
  a.length === b.length &&
  a.every(
    ({ from, to, onClick }, index) => from === b[index]?.from && to === b[index].to && onClick === b[index].onClick,
  );

const depth = (box: DOMElement): number => (box.parentNode ? depth(box.parentNode) + 1 : 0);
