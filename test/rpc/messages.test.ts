import { expect, test } from 'vitest';
import { decodeError, encodeError, ServerFault } from '../../src/rpc/messages.ts';
import { Refusal } from '../../src/system/refusal.ts';

const overTheWire = (error) => decodeError(encodeError(error, '/state/server.log'));

test('a refusal arrives as a refusal, with its control codes made visible', () => {
  expect(overTheWire(new Refusal('No session is called \x1b[2J.'))).toStrictEqual(
    new Refusal('No session is called ␛[2J.'),
  );
});

test('any other error arrives as a fault that names the log', () => {
  expect(overTheWire(new TypeError('x is undefined'))).toStrictEqual(
    new ServerFault('Internal error in the server: x is undefined (see /state/server.log)'),
  );
});
