import { expect, test } from 'vitest';
import { briefingOf, noteFor } from '../../src/thread/note.ts';

const api = { id: '1', name: 'api' };
const docs = { id: '2', name: 'docs' };
const told = { subThreads: [api], faded: false };

test('a new thread is told of its sub-threads, once', () => {
  expect(noteFor([api, docs], undefined)).toEqual({
    label: 'Told Claude about its sub-threads',
    text: expect.stringContaining('- "api"\n- "docs"'),
  });
  expect(briefingOf([api])).toEqual(told);
  expect(noteFor([api], told)).toBeUndefined();
});

test('it is told again when one comes, goes or is renamed, and when the note may be forgotten', () => {
  expect(noteFor([api, docs], told)?.text).toContain('"docs"');
  expect(noteFor([], told)?.text).toContain('no sub-threads');
  expect(noteFor([{ ...api, name: 'server' }], told)?.text).toContain('"server"');
  expect(noteFor([api], { ...told, faded: true })?.text).toContain('"api"');
});

test('the end of a thread is told only to a Claude that knew of it', () => {
  expect(noteFor(undefined, told)?.text).toContain('no longer a thread');
  expect(briefingOf(undefined)).toBeNull();
  expect(noteFor(undefined, undefined)).toBeUndefined();
});
