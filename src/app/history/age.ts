const UNITS = [
  ['y', 365 * 86_400_000],
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

/** `just now`, `5m ago`, `3d ago`. */
export function formatAge(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, each]) => milliseconds >= each) ?? [];
  return length ? `${Math.floor(milliseconds / length)}${unit} ago` : 'just now';
}
