// The tests of the rules share a process, so one file's fake timers would otherwise reach the next.
import { afterAll, vi } from 'vitest';

afterAll(() => void vi.useRealTimers());
