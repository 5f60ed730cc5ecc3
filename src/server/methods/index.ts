import { messageMethods } from './messages.ts';
import { serverMethods } from './server.ts';
import { sessionMethods } from './sessions.ts';

export const methods = {
  ...serverMethods,
  ...sessionMethods,
  ...messageMethods,
};
