/** Returns a function that runs each job once those before it with the same key have ended, however they ended. */
export function oneAtATime(): <Result>(key: string, job: () => Promise<Result>) => Promise<Result> {
  const latest = new Map<string, Promise<unknown>>();
  return (key, job) => {
    const result = (latest.get(key) ?? Promise.resolve()).then(job, job);
    latest.set(key, result);
    return result.finally(() => {
      if (latest.get(key) === result) latest.delete(key);
    });
  };
}
