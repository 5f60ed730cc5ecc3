// Validation of SSH destinations, for the config and the command line.
const READS_AS_OPTION = /(^|[@/])-/;

/**
 * Whether this is an alias, `user@host` or `ssh://user@host:port` and nothing more. OpenSSH pastes the user and the
 * host into a ProxyCommand, so neither may mean anything to a shell or to the command that it runs.
 */
export const isDestination = (text: string): boolean =>
  // Made on use, since a pattern with Unicode classes would slow every launch.
  /^[\p{L}\p{N}_.@:%+[\]/-]+$/u.test(text) && !READS_AS_OPTION.test(text);
