// What passes between the editor and the wasm: the other side is app/src/editor/.
// Lines count from 0, and columns in UTF-16 units from 0.

/** A range of one line, and the classes that draw it. */
export interface Mark {
  from: number;
  to: number;
  class: string;
  /** The operand that it spells, on the line that the inspector shows. */
  link?: number;
}

export interface Problem {
  /** The columns to underline. */
  from: number;
  to: number;
  level: string;
  message: string;
  help: string;
  /** The label of the button that mends it. */
  fix: string | null;
  /** Its index, if it is a finding of `check`. */
  finding: number | null;
}

/** One of the instructions that a line gives. */
export interface Row {
  address: string;
  words: string;
  text: string;
  class: string;
}

/** What is drawn in and under one line. */
export interface Details {
  line: number;
  marks: Mark[];
  problems: Problem[];
  rows: Row[];
  /** What the line reads as, if its own text does not say. */
  reading: Row | null;
  /** In the Run pane, the classes of its margin, each after a blank. */
  run: string;
}

/** All that is drawn for some lines. */
export interface Screen {
  /**
   * A row for each line, ended by a line end. Its cells have tabs between them: the classes of the pieces of branch arrows
   * that cross it, with commas between the pieces; its address; its dwords; and, if it gives too much for the margin, the
   * label of the button that opens or closes it.
   */
  margins: string;
  /**
   * Empty unless the Kernel pane is open, and then with a row for each line. Its cells are the live vector registers, their
   * percentage of the peak, and what the line does with the chosen value. A line with no instruction has an empty row.
   */
  pressure: string;
  /** For the lines that have any. */
  details: Details[];
}

export interface Change {
  line: number;
  from: number;
  to: number;
  insert: string;
}

export interface Completions {
  from: number;
  to: number;
  options: { label: string; detail: string }[];
}

/** The wasm, as the editor sees it. */
export interface Host {
  /** Replaces the lines from `first` to `last`, both included. The editor must then make the change that it returns. */
  edit(first: number, last: number, text: string): Change | null;
  /** As `edit`, when the user has typed or pasted over all of the text. */
  replace(text: string): void;
  /** Goes to a line, an address or a label, or returns why it cannot. */
  goTo(place: string): string | undefined;
  /** Returns whether the edit before it changed nothing but the colours of the cursor's line. */
  select(anchorLine: number, anchorColumn: number, line: number, column: number, typed: boolean): boolean;
  lines(first: number, last: number): Screen;
  /** How the text is read. While that stays the same, so do the tokens of a line. */
  shape(): string;
  tokens(text: string): Mark[];
  /** `text` is that of the line, which the wasm may not have read yet. */
  complete(text: string, line: number, column: number): Completions | null;
  point(link: number | undefined): void;
  act(action: string, line: number, index: number): void;
}
