import type { Link } from '../../link/link.ts';
import { tildePath } from '../../text/format.ts';
import type { Session } from './session.ts';

const homes = new WeakMap<Link, string>();

/** `~/shop`, or `box:~/infra` on another machine. */
export function folderLabel(link: Link, folder: string): string {
  if (link.status.state === 'up') homes.set(link, link.status.greeting.home);
  const home = homes.get(link);
  return onHost(link, home ? tildePath(folder, home) : folder);
}

export const sessionLabel = ({ link, name }: Session): string => onHost(link, name);

const onHost = ({ host }: Link, text: string): string => (host ? `${host}:${text}` : text);
