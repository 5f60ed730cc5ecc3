import { textWidth } from '../../screen/measure.ts';
import { badgesOf, type Cells, modelText } from '../../workflow/labels.ts';
import type { WorkflowAgent } from '../../workflow/types.ts';

/** The width of each column. One that is dropped has none. */
export type Columns = Readonly<Record<keyof Cells, number>>;

export const GAP = '  ';
/** A narrow pane drops them in this order. */
const LEAST_USEFUL_FIRST = ['tools', 'model', 'tokens', 'badges', 'time'] as const;
/** A label is cut to this before any column is dropped. */
const LEAST_LABEL = 14;
const LONGEST_LABEL = 48;
const LONGEST_MODEL = 16;
/** Numbers have room to grow, so that the columns hold still. */
const NUMBERS = { tokens: '999k'.length, tools: '99 tools'.length, time: '59:59'.length };

export function columnsFor(agents: readonly WorkflowAgent[], width: number): Columns {
  const label = labelWidth(agents);
  const models = [...new Set(agents.map(({ model }) => model))].map(modelText);
  const columns = { ...NUMBERS, model: Math.min(widest(models), LONGEST_MODEL), badges: widest(agents.map(badgesOf)) };
  const room = (): number => Object.values(columns).reduce((left, size) => left - (size && size + GAP.length), width);
  for (const name of LEAST_USEFUL_FIRST) if (room() < Math.min(label, LEAST_LABEL)) columns[name] = 0;
  return { ...columns, label: Math.max(1, Math.min(label, room())) };
}

export const labelWidth = (agents: readonly WorkflowAgent[]): number =>
  Math.min(widest(agents.map(({ label }) => label)), LONGEST_LABEL);

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
