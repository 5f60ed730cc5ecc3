export const EXIT_CODES = { finished: 0, error: 1, failed: 2, waiting: 3, timedOut: 4 } as const;

export const EXIT_CODES_HELP =
  'Exit codes: 0 finished, 1 the command itself went wrong, 2 failed or stopped, 3 waiting for you, 4 timed out.';
