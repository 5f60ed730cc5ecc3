// Clickable boxes and buttons.
import { Box, type BoxProps, type DOMElement, Text } from 'ink';
import { type ReactElement, type ReactNode, use, useLayoutEffect, useRef } from 'react';
import { ClickableBoxesContext } from '../screen/parts/root.tsx';

export interface ClickableProps extends BoxProps {
  /** Without it, this is a plain box. */
  readonly onClick?: () => void;
  readonly children?: ReactNode;
}

/** A box whose cells become targets of the rows that it is drawn on. */
export function Clickable({ onClick, ...boxProps }: ClickableProps): ReactElement {
  const boxes = use(ClickableBoxesContext);
  const box = useRef<DOMElement>(null);
  const newest = useRef(onClick);
  const isActive = onClick !== undefined;

  useLayoutEffect(() => {
    newest.current = onClick;
  });

  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !isActive) return;
    boxes?.set(element, () => newest.current?.());
    return () => void boxes?.delete(element);
  }, [boxes, isActive]);

  return <Box ref={box} {...boxProps} />;
}

interface ButtonProps {
  readonly label: string;
  /** The keys that do the same. */
  readonly hint?: string;
  readonly onClick?: () => void;
}

/** An underlined label that can be clicked. */
export const Button = ({ label, hint, onClick }: ButtonProps): ReactElement => (
  <Clickable onClick={onClick} flexShrink={0} marginLeft={2}>
    <Text wrap="truncate-end">
      <Text underline>{label}</Text>
      {hint && <Text dimColor> {hint}</Text>}
    </Text>
  </Clickable>
);
