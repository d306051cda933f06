// A widget's attributes, and what can be wrong with them.

/** Each has the name and the meaning of a link's key. */
export const RUN_ATTRIBUTES =
  "set step format break kernel args groups group-size dynamic-lds max-steps workgroup wave".split(" ");

export const ATTRIBUTES = [
  ..."mcpu mattr editable panels theme line base from as name explorer view".split(" "),
  ...RUN_ATTRIBUTES,
];

/** @type {Record<string, string[]>} */
const VALUES = { editable: ["true", "false"], theme: ["light", "dark", "system"] };

/** The attributes that any element may have, and that no property names. */
const GLOBAL = /^(class|is|exportparts|item[a-z]+|on[a-z]+|xmlns)$/;

/** @param {string} name */
function isOfHtml(name) {
  for (const property in HTMLElement.prototype) if (property.toLowerCase() === name) return true;
  return GLOBAL.test(name);
}

/**
 * A sentence for each attribute that can only be a mistake.
 * @param {Element} widget
 */
export function mistakesIn(widget) {
  const mistakes = [];
  for (const { name, value } of widget.attributes) {
    // A name with `-`, `_` or `:` belongs to a framework or the author, so it is no mistake.
    if (/^[a-z]+$/.test(name) && !ATTRIBUTES.includes(name) && !isOfHtml(name)) {
      mistakes.push(`there is no attribute \`${name}\`, only ${ATTRIBUTES.join(", ")}`);
    } else if (value && value !== name && Object.hasOwn(VALUES, name) && !VALUES[name].includes(value)) {
      mistakes.push(`\`${name}\` cannot be \`${value}\`, only ${VALUES[name].join(", ")}`);
    }
  }
  return mistakes;
}
