import type { Channel } from './channel.ts';

const BEAT_MS = 1000;

interface Heartbeat {
  ping(): Promise<unknown>;
  onBeat?(silentSeconds: number): void;
  onDead(): void;
}

/**
 * Pings a quiet channel and reports one that stays silent, until the returned function is called. Any byte is a sign
 * of life, so a large transfer is not silence. Beats are counted instead of time, so neither is a laptop's sleep.
 */
export function startHeartbeat(
  channel: Pick<Channel, 'bytesHeard' | 'patienceSeconds'>,
  { ping, onBeat, onDead }: Heartbeat,
): () => void {
  let heard = channel.bytesHeard();
  let silentBeats = 0;
  let pinging = false;

  const timer = setInterval(() => {
    silentBeats = channel.bytesHeard() === heard ? silentBeats + 1 : 0;
    heard = channel.bytesHeard();
    onBeat?.(silentBeats);
    if (silentBeats > channel.patienceSeconds) return onDead();
    if (silentBeats === 0 || pinging) return;
    pinging = true;
    const settle = (): void => {
      pinging = false;
    };
    ping().then(settle, settle);
  }, BEAT_MS);
  return () => clearInterval(timer);
}
