import * as z from 'zod';
import type { Caller } from '../../contract.ts';
import type { HostedSession } from '../../sessions/hosted-session.ts';
import type { Sessions } from '../../sessions/registry.ts';
import type { Feed } from '../feed.ts';

/** What a method knows beside its parameters. */
export interface Call {
  readonly sessions: Sessions;
  readonly caller: Caller;
  readonly feed: Feed;
  /** Aborts when the client's connection closes. */
  readonly signal: AbortSignal;
  shutdown(): Promise<unknown>;
}

/** A hosted session can call only the methods that read, and a daemon that it started all but those that answer. */
export type Access = 'read' | 'write' | 'answer';

export interface Method<Schema extends z.ZodType, Result> {
  readonly access: Access;
  readonly params: Schema;
  run(params: z.output<Schema>, call: Call): Result;
}

export const method = <Schema extends z.ZodType, Result>(
  access: Access,
  params: Schema,
  run: (params: z.output<Schema>, call: Call) => Result,
): Method<Schema, Result> => ({ access, params, run });

type WithSession<Shape> = z.ZodObject<{ session: z.ZodString } & Shape>;

/** A method on the session that its `session` parameter names. */
export function sessionMethod<Shape extends z.ZodRawShape, Result>(
  access: Access,
  shape: Shape,
  run: (session: HostedSession, params: z.output<WithSession<Shape>>, call: Call) => Result,
): Method<WithSession<Shape>, Result> {
  const schema = z.object({ session: z.string(), ...shape }) as WithSession<Shape>;
  return method(access, schema, (params, call) =>
    run(call.sessions.find((params as { session: string }).session), params, call),
  );
}

export const noParams = z.object({});
