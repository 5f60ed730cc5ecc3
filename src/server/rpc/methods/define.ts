// How to define a method: its access, the schema of its parameters, and what it does.

import * as z from 'zod';
import type { ProcessId } from '../../../system/processes.ts';
import { Refusal } from '../../../system/refusal.ts';
import type { Caller } from '../../contract.ts';
import type { DraftStore } from '../../drafts.ts';
import type { HostedSession } from '../../sessions/hosted-session.ts';
import type { Sessions } from '../../sessions/registry.ts';
import type { Feed } from '../feed.ts';

/** What a method knows beside its parameters. */
export interface Call {
  readonly sessions: Sessions;
  readonly drafts: DraftStore;
  readonly caller: Caller;
  readonly feed: Feed;
  /** Aborts when the client's connection closes. */
  readonly signal: AbortSignal;
  callerProcess(): ProcessId;
  /** Aborts this client's last search, since it searches again at each key. Returns the signal for the new one. */
  startSearch(): AbortSignal;
  shutdown(): Promise<unknown>;
  replace(successor: ProcessId): Promise<{ memory: string }>;
}

/** Who may call a method. A session may call only `read` ones, and a daemon that it started all but `answer` ones. */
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

/** Parses what a client sent. A mismatch is a refusal, since a schema also holds limits that a user can exceed. */
export function parseParams<Schema extends z.ZodType>(schema: Schema, params: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(params);
  if (!success) throw new Refusal(z.prettifyError(error));
  return data;
}
