// JSON-RPC's messages, and how an error crosses the wire as either a refusal or a fault.
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { printable } from '../text/printable.ts';

export type RpcId = number | string;

/** Without an id it is a notification, which gets no response. */
export interface RpcRequest {
  readonly id?: RpcId | undefined;
  readonly method: string;
  readonly params?: unknown;
}

export type RpcResponse =
  { readonly id: RpcId; readonly result: unknown } | { readonly id: RpcId; readonly error: RpcError };

export type RpcMessage = RpcRequest | RpcResponse;

export interface RpcError {
  readonly code: number;
  /** Complete in itself, because a client of another release shows it whatever the code. */
  readonly message: string;
}

/** A fault is JSON-RPC's "internal error". A refusal has the first of the codes that are left to each server. */
export const ERROR_CODES = { refusal: -32000, fault: -32603 } as const;

/** A fault in the server, which has logged the details. */
export class ServerFault extends Error {
  override readonly name = 'ServerFault';
}

export function encodeError(error: unknown, logFile: string): RpcError {
  if (error instanceof Refusal) return { code: ERROR_CODES.refusal, message: error.message };
  return { code: ERROR_CODES.fault, message: `Internal error in the server: ${errorText(error)} (see ${logFile})` };
}

export function decodeError({ code, message }: RpcError): Refusal | ServerFault {
  const text = printable(String(message));
  return code === ERROR_CODES.refusal ? new Refusal(text) : new ServerFault(text);
}
