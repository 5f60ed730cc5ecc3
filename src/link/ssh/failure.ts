import { Refusal } from '../../system/refusal.ts';
import { oneLine } from '../../text/format.ts';
import { NeedsUser, NoServer } from '../channel.ts';
import { NO_SERVER_EXIT_CODE } from './bridge.ts';

/** A shell reports a signal with a code above this, and ssh its own failures with 255. */
const HIGHEST_OWN_EXIT_CODE = 128;
const SHELL_CANNOT_RUN = [126, 127];
/** Trying these again would only fill the host's log with failed logins, or get this machine banned. */
const LOGIN_REFUSED =
  /^.*(Permission denied \(|Too many authentication failures|Host key verification failed|Unable to negotiate|Bad configuration option|Bad owner or permissions).*/im;

/** Why ssh ended before the bridge was ready, from its exit code and what it wrote to stderr. */
export function explainFailure(host: string, exitCode: number | null, stderr: string): Refusal {
  const said = oneLine(stderr.trim().split('\n').at(-1) ?? '', 400).replace(/^(ssh|mullion): /, '');
  if (exitCode === NO_SERVER_EXIT_CODE) return new NoServer();
  if (exitCode === null || exitCode > HIGHEST_OWN_EXIT_CODE) return explainSsh(host, stderr, said || 'ssh ended.');
  if (SHELL_CANNOT_RUN.includes(exitCode))
    return new NeedsUser(
      `Can't run mullion on ${host} (${said}). Install it there, or give the host a "command" in config.json.`,
    );
  return new NeedsUser(`Mullion did not start on ${host}: ${said || `its command ended with exit code ${exitCode}.`}`);
}

function explainSsh(host: string, stderr: string, said: string): Refusal {
  if (stderr.includes('REMOTE HOST IDENTIFICATION HAS CHANGED'))
    return new NeedsUser(`The host key of ${host} has changed. Run ssh ${host} to see OpenSSH's warning.`);
  const refused = LOGIN_REFUSED.exec(stderr)?.[0];
  return refused ? new NeedsUser(`Can't log in to ${host}: ${refused}`) : new Refusal(`Can't reach ${host}: ${said}`);
}
