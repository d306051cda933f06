/**
 * Web storage throws where it is forbidden or full, and the page works without it.
 * @template Result
 * @param {() => Result} use
 */
export function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
