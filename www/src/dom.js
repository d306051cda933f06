/**
 * Makes an element. Strings become text nodes, so that users' text is never read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Its properties, or only its class.
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  if (typeof properties === "string") node.className = properties;
  else Object.assign(node, properties);
  node.append(...children);
  return node;
}

/**
 * Marks `node` as something that asks the wasm for `action` when it is clicked.
 * @param {HTMLElement} node
 * @param {string} action
 * @param {number} index
 */
export function acting(node, action, index = 0) {
  Object.assign(node.dataset, { action, index });
  return node;
}

/**
 * Sets the `quoted` parts of a message as code.
 * @param {string} message
 */
export function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}
