// A run's card in the transcript.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { oneLine } from '../../text/format.ts';
import { cardOutline } from '../../workflow/outline.ts';
import { canResume, hasEnded } from '../../workflow/run.ts';
import type { Run } from '../../workflow/types.ts';
import { Button, Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { Header, ProgressBar } from './header.tsx';
import { dim, RED } from './styles.ts';
import { Tree, type TreeProps } from './tree.tsx';

export interface CardProps extends Pick<TreeProps, 'run' | 'now' | 'width' | 'onOpen'>, RunButtonsProps {
  readonly collapsed: boolean;
  /** The script's own rows follow the card. */
  readonly showsScript: boolean;
  /** The keys that open the run, on the one card whose run they open. */
  readonly openHint?: string;
  readonly onCollapse?: () => void;
  readonly onScript?: () => void;
}

export function Card(props: CardProps): ReactElement {
  const { run, now, width, collapsed, onOpen } = props;
  return (
    <Box flexDirection="column">
      <Clickable flexDirection="column" onClick={props.onCollapse}>
        <Header run={run} now={now} width={width} mark={dim(disclosure(!collapsed))} />
        <ProgressBar run={run} width={width} />
      </Clickable>
      {!collapsed && (
        <>
          <Tree run={run} lines={cardOutline(run)} now={now} width={width} onOpen={onOpen} />
          {run.error && (
            <Clickable onClick={() => onOpen?.()}>
              <Spans spans={[{ text: `  ${oneLine(run.error.split('\n')[0] ?? '')}`, style: RED }]} />
            </Clickable>
          )}
          <Box overflow="hidden">
            {run.script && <Button label={`${disclosure(props.showsScript)}Script`} onClick={props.onScript} />}
            <Button label="Open" hint={props.openHint} onClick={() => onOpen?.()} />
            <RunButtons {...props} />
          </Box>
        </>
      )}
    </Box>
  );
}

const disclosure = (isOpen: boolean): string => (isOpen ? '▾ ' : '▸ ');

export interface RunButtonsProps {
  readonly run: Run;
  /** A later launch has taken the run over. */
  readonly isResumed?: boolean;
  readonly onStop?: () => void;
  readonly onResume?: () => void;
}

export const RunButtons = ({ run, isResumed, onStop, onResume }: RunButtonsProps): ReactElement => (
  <>
    {!hasEnded(run.status) && <Button label="Stop" onClick={onStop} />}
    {canResume(run) && !isResumed && <Button label="Resume" onClick={onResume} />}
  </>
);
