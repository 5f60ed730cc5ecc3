import type { Item, ToolItem } from './items.ts';

export const findTool = (items: readonly Item[] | undefined, id: string): ToolItem | undefined =>
  items?.findLast((item): item is ToolItem => item.id === id && item.kind === 'tool');
