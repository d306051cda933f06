// What passes between a platform and the wasm: the other side is app/src/state/.

/** The state apart from the text and its files. */
export interface State {
  /** The options, in the syntax of a link's fragment. */
  options: string;
  /** The target in force, which the text may have named. */
  mcpu: string;
  mattr: string;
}

/** Where a new text came from. `replaced` is typed or pasted over all of the old one. */
export type Origin = "example" | "opened" | "edited" | "replaced";

/** What is kept with a text. */
export interface Attachments {
  /** The name of the file that was opened. */
  name?: string;
  /** The name and the text of each file that `.include` can find. */
  included?: [string, string][];
  /** If the file holds code objects, which of them the text lists. */
  object?: number | null;
  /** The edited listings of its other objects. */
  listings?: [number, string][];
}

/** A row in the list of the user's texts. */
export interface SavedText {
  key: string;
  name: string;
  /** Its target and its time. */
  about: string;
  isCurrent: boolean;
}
