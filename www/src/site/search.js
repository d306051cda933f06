// The reference's search. It is the wasm's, which loads once the field has the focus.

import { element, withCode } from "../dom.js";

/** @typedef {Pick<typeof import("../../npm/index.js"), "reference"> & { ready: Promise<void> }} Api */

const LIMIT = 30;

/** @param {URL} script The address of site.js, whose query names the release. */
async function load(script) {
  if (!("wavebits" in globalThis)) {
    const src = new URL(`widgets.js${script.search}`, script);
    await new Promise((resolve, reject) => {
      const tag = element("script", { src: src.href });
      tag.addEventListener("load", resolve);
      tag.addEventListener("error", reject);
      document.head.append(tag);
    });
  }
  const api = /** @type {Api} */ (Reflect.get(globalThis, "wavebits"));
  await api.ready;
  return api;
}

/** @param {import("../../npm/index.js").Found} found @param {string} words @param {URL} script */
function lists({ instructions, topics }, words, script) {
  const item = (/** @type {string} */ page, /** @type {string} */ name, /** @type {string} */ summary) => {
    const link = element("a", { href: new URL(`reference/${page}.html`, script).href }, element("code", {}, name));
    return element("li", {}, link, element("span", {}, ...withCode(summary)));
  };
  const isNamed = (/** @type {(typeof topics)[0]} */ { name, aliases }) =>
    [name, ...aliases].some((own) => own.toLowerCase() === words.toLowerCase());
  const topicItems = (/** @type {boolean} */ named) =>
    topics.filter((it) => isNamed(it) === named).map((it) => item(it.topic, it.name, `${it.group}: ${it.summary}`));
  const items = [...topicItems(true), ...instructions.map((it) => item(it.name, it.name, it.summary))];
  return element("ul", { className: "filtered" }, ...items, ...topicItems(false));
}

/** @param {HTMLInputElement} input @param {HTMLSelectElement} select @param {URL} script */
export function offerSearch(input, select, script) {
  const status = element("p", { role: "status" });
  const list = element("div", {});
  const results = element("div", { className: "results", hidden: true }, element("h1", {}, "Search"), status, list);
  /** @type {Promise<Api> | undefined} */
  let loading;
  let limit = LIMIT;
  const more = element("button", { hidden: true }, "Show more");
  const start = () => (loading ??= load(script));

  async function update() {
    const words = input.value.trim();
    if (!results.isConnected) document.querySelector("main")?.append(results);
    results.hidden = !words;
    document.body.classList.toggle("searching", Boolean(words));
    if (!words) return;
    status.textContent ||= "Loading…";
    const api = await start().catch(() => void (loading = undefined));
    if (words !== input.value.trim()) return;
    const found = api?.reference(words, { mcpu: select.selectedOptions[0]?.dataset.mcpu, limit });
    if (!found?.ok)
      return status.replaceChildren("The search could not be loaded. Check the connection, and type again.");
    const count = `${found.count} instruction${found.count === 1 ? "" : "s"}. `;
    status.replaceChildren(...withCode(found.remark || count));
    list.replaceChildren(lists(found, words, script));
    more.hidden = found.count <= limit;
  }

  results.append(more);
  more.addEventListener("click", () => ((limit *= 4), update()));
  input.addEventListener("focus", () => start().catch(() => (loading = undefined)));
  input.addEventListener("input", () => ((limit = LIMIT), update()));
  input.addEventListener("keydown", async (event) => {
    if (event.key === "Enter") await update().then(() => input.value.trim() && list.querySelector("a")?.click());
  });
  select.addEventListener("change", update);
}
