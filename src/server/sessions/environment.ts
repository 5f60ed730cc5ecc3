import type { Environment } from '../../system/paths.ts';
import type { HostedSession } from './hosted-session.ts';

/** Just after a restart a session has no environment yet, and that of the command that started the server stands in. */
export const environmentOf = (session: HostedSession): Environment => session.environment(process.env);
