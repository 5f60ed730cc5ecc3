/** The choice that lies `step` on from the current one, going round at either end. */
export const cycle = <Choice>(choices: readonly Choice[], current: Choice, step = 1): Choice =>
  choices.at((choices.indexOf(current) + step) % choices.length) as Choice;

/** The keys that go round a row of tabs. */
export function tabActions<Tab>(
  tabs: readonly Tab[],
  current: Tab,
  show: (tab: Tab) => void,
): Readonly<Record<string, () => void>> {
  const turn = (step: number) => () => show(cycle(tabs, current, step));
  return { tab: turn(1), right: turn(1), 'shift+tab': turn(-1), left: turn(-1) };
}
