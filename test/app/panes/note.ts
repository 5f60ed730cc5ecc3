// The smallest useful kind of pane: a line of text that the layout keeps. It is written as a real kind's folder is.
import { drawingOf } from '../../../src/app/frame/region.ts';
import { TextField } from '../../../src/app/input/text-field.ts';

/** What the registry has told the notes, in order. */
export const noteEvents = [];

export const noteKind = {
  name: 'note',
  open(_ui, { key, state }) {
    const field = new TextField(typeof state === 'string' ? state : '');
    return {
      title: () => ({ name: `Note ${key}` }),
      draw: (rect) => drawingOf(rect, field.draw(rect)),
      handle: (input) => field.handle(input),
      save: () => field.text,
      setVisible: (isVisible) => void noteEvents.push(isVisible ? 'shown' : 'hidden'),
      dispose: () => void noteEvents.push('disposed'),
    };
  },
  commands: [
    {
      id: 'note',
      title: 'Open the note',
      group: 'Panes',
      keys: ['N'],
      run: (ui) => ui.showPane({ kind: 'note', key: 'todo' }),
    },
  ],
};
