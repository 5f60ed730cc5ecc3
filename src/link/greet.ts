import { type Greeting, PROTOCOL } from '../server/contract.ts';
import { type Channel, NeedsUser } from './channel.ts';
import { Connection } from './connection.ts';
import { describeMismatch } from './versions.ts';

/** A connection that the server has answered. */
export interface Greeted {
  readonly connection: Connection;
  readonly greeting: Greeting;
}

export async function greet(channel: Channel): Promise<Greeted> {
  const connection = new Connection(channel);
  try {
    return { connection, greeting: await connection.request('hello', {}) };
  } catch (error) {
    connection.close();
    throw error;
  }
}

export function requireProtocol(host: string, greeted: Greeted): Greeted {
  if (greeted.greeting.protocol === PROTOCOL) return greeted;
  greeted.connection.close();
  throw new NeedsUser(describeMismatch(host, greeted.greeting));
}
