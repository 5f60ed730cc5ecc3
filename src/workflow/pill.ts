import type { Pill, Run } from './types.ts';

export const pillOf = (id: string, page: number, _run: Run): Pill => ({ id, page });
