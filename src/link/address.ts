import { join } from 'node:path';

/** What fits a socket address on both Linux and macOS. Node cuts a longer one short without a word. */
const MAX_ADDRESS_BYTES = 103;

/** Dials or binds a socket however long the path to its folder is, from inside that folder if need be. */
export function withAddress<T>(folder: string, name: string, use: (address: string) => T): T {
  const address = join(folder, name);
  if (Buffer.byteLength(address) <= MAX_ADDRESS_BYTES) return use(address);
  const before = process.cwd();
  process.chdir(folder);
  try {
    return use(name);
  } finally {
    process.chdir(before);
  }
}
