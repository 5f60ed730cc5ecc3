// The composer's completion list.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { graphemes, textWidth, truncate } from '../screen/measure.ts';
import type { Span } from '../screen/rows.ts';
import { Clickable } from './clickable.tsx';
import { Spans } from './rows.tsx';

export interface Suggestion {
  readonly name: string;
  /** The arguments that a command takes. */
  readonly hint?: string;
  readonly note?: string;
}

export interface ComposerListProps {
  readonly kind: 'command' | 'file';
  readonly entries: readonly Suggestion[];
  readonly selected: number;
  readonly width: number;
  readonly height: number;
  readonly onPick: (index: number) => void;
}

const MARK_WIDTH = 2;
const MAX_NAME_WIDTH = 28;

/** The completions for a command or a file, a page at a time. */
export function ComposerList({ kind, entries, selected, width, height, onPick }: ComposerListProps): ReactElement {
  const first = Math.max(0, Math.min(selected - (selected % height), entries.length - height));
  const page = entries.slice(first, first + height);
  const nameWidth = Math.min(MAX_NAME_WIDTH, Math.max(...page.map(({ name }) => textWidth(name))));
  return (
    <Box flexDirection="column">
      {page.map(({ name, hint, note }, row) => {
        const isSelected = first + row === selected;
        const style = isSelected ? { bold: true } : undefined;
        const label = kind === 'file' ? keepEnd(name, width - MARK_WIDTH) : `/${name}`;
        const gap = ' '.repeat(Math.max(0, nameWidth - textWidth(name)) + 2);
        const about = [note, hint].filter(Boolean).join('  ');
        const spans: Span[] = [{ text: `${isSelected ? '▸' : ' '} ${label}`, style }];
        if (about) spans.push({ text: gap + truncate(about, width), style: { dim: true } });
        return (
          <Clickable key={row} onClick={() => onPick(first + row)}>
            <Spans spans={spans} />
          </Clickable>
        );
      })}
    </Box>
  );
}

/** Cuts the start of a path, since its end says more. */
const keepEnd = (path: string, width: number): string => reverse(truncate(reverse(path), width));

const reverse = (text: string): string => graphemes(text).reverse().join('');
