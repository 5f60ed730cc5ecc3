/** Calls `spawn` under another umask. A child inherits the umask, and Node has no option that sets it. */
export function withUmask<Result>(umask: number | undefined, spawn: () => Result): Result {
  if (umask === undefined) return spawn();
  const own = process.umask(umask);
  try {
    return spawn();
  } finally {
    process.umask(own);
  }
}
