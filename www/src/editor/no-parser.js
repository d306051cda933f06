// Stands in for @codemirror/language and @lezer/common in the bundle. CodeMirror's commands import them for languages
// that have a parser in JavaScript. Ours is in the wasm, and they would add 13 KB to the download.

/** Backspace in an indentation goes back to a multiple of this. */
export const getIndentUnit = () => 4;

function absent() {
  throw new Error("this editor command needs a parser");
}

export {
  absent as getIndentation,
  absent as IndentContext,
  absent as indentString,
  absent as indentUnit,
  absent as matchBrackets,
  absent as NodeProp,
  absent as syntaxTree,
};
