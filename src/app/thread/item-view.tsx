import type { ItemView } from '../ui.ts';

export const threadItemView: ItemView = () => undefined;
