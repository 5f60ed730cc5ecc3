// Mouse routing: presses, drags, the wheel and clicks, to the regions of the last frame.
import type { MouseInput } from '../../screen/input/events.ts';
import { contains, type Point, targetAt } from '../../screen/rows.ts';
import type { Region } from '../frame/region.ts';

/** Sends the mouse to what was under it in the last frame. A drag stays with the region where it began. */
export class Mouse {
  regions: readonly Region[] = [];
  private pressed: { readonly region: Region; readonly at: Point } | undefined;

  handle(input: MouseInput): void {
    const under = this.regions.findLast((region) => contains(region, input));
    const { pressed } = this;
    if (input.action === 'press') {
      this.pressed = under && { region: under, at: input };
      under?.onPress?.();
    }
    const isHeld = input.action === 'drag' || input.action === 'release';
    const region = isHeld ? pressed?.region : under;
    const isUsed = region?.mouse?.({ ...input, x: input.x - region.x, y: input.y - region.y });
    if (input.action !== 'release') return;
    this.pressed = undefined;
    if (!isUsed && under && pressed && isSameTarget(pressed.region, pressed.at, under, input))
      targetUnder(under, input)?.onClick();
  }
}

const targetUnder = (region: Region, { x, y }: Point): ReturnType<typeof targetAt> =>
  targetAt(region.rows[y - region.y], x - region.x);

/** A press and a release make a click only on one thing, though the screen may have changed between them. */
function isSameTarget(pressedIn: Region, from: Point, releasedIn: Region, to: Point): boolean {
  const [pressed, released] = [targetUnder(pressedIn, from), targetUnder(releasedIn, to)];
  return (
    pressed !== undefined && pressedIn.name === releasedIn.name && from.y === to.y && pressed.from === released?.from
  );
}
