import * as fc from 'fast-check';

export const SEED = Number(process.env.MULLION_DRILL_SEED ?? 1);
export const IS_SHORT = process.env.MULLION_DRILL_SHORT !== undefined;

/** The same values for the same seed. */
export const draw = (arbitrary, count, seed = SEED) => fc.sample(arbitrary, { seed, numRuns: count, unbiased: true });
