// The log of the server and of the clients. `MULLION_LOG` names the lowest level that is written.
import { format } from 'node:util';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;

export type LogLevel = (typeof LEVELS)[number];

export const LOG_VARIABLE = 'MULLION_LOG';

type Logger = (message: string, ...details: unknown[]) => void;

const lowest = LEVELS.indexOf(LEVELS.find((level) => level === process.env[LOG_VARIABLE]) ?? 'info');
let output = (line: string): void => void process.stderr.write(line);

/** Called once by each program's entry point. `write` must mask secrets, and must not throw. */
export function setLogOutput(write: (line: string) => void): void {
  output = write;
}

const logger =
  (level: LogLevel): Logger =>
  (message, ...details) => {
    if (LEVELS.indexOf(level) >= lowest)
      output(`${new Date().toISOString()} ${level.toUpperCase()} ${format('%s', message, ...details)}\n`);
  };

/** `error` is a fault of Mullion's, `warn` a failure that it works around, and `debug` one that is expected. */
export const log: Record<LogLevel, Logger> = {
  debug: logger('debug'),
  info: logger('info'),
  warn: logger('warn'),
  error: logger('error'),
};

/** A handler for `catch` that logs the error, and gives nothing in place of the result. */
export const logFailure =
  (level: LogLevel, message: string) =>
  (error: unknown): undefined =>
    void log[level](message, error);
