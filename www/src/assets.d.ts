// Files that `cargo xtask dist` makes, and the bundler puts into the scripts.

/** The widgets' style sheet, as text. */
declare module "*/widget.css" {
  const text: string;
  export default text;
}

/** The wasm, deflated, in base64. */
declare module "*/wavebits.wasm.zlib" {
  const base64: string;
  export default base64;
}
