// Ids that make a retry harmless.
import { createHash } from 'node:crypto';

/** A UUID that follows from the seed, so that doing the same thing again after a crash can't make two of it. */
export const derivedId = (seed: string): string =>
  createHash('sha256')
    .update(seed)
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
