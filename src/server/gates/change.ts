import type { GateEvent } from '../../gate/machine.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

export const changeGate = (session: HostedSession, change: GateEvent): void =>
  session.record({ type: 'gate-changed', change });
