// The reference's switch between generations. `site/src/reference/variants.rs` marks the parts that it hides.

const KEY = "wavebits-generation";

/** @param {string | undefined} list @param {string} choice */
const has = (list, choice) => (list ?? "").split(" ").includes(choice);

/** @param {string} selector */
const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];

/** A browser may refuse its storage, and then the choice lasts for one page. @param {() => string | null | void} use */
function withStorage(use) {
  try {
    return use() ?? "";
  } catch {
    return "";
  }
}

/** A page with nothing for the choice says so, and shows everything. @param {string} choice */
function show(choice) {
  const [title] = all("h1[data-has]");
  const isChosen = Boolean(choice) && has(title?.dataset.has, choice);
  document.body.classList.toggle("chosen", isChosen);
  document.body.classList.toggle("lacking", Boolean(choice) && !isChosen);
  for (const part of all("[data-on]")) {
    const applies = isChosen || part.classList.contains("absent");
    part.classList.toggle("elsewhere", applies && !has(part.dataset.on, choice));
  }
  const [example] = all(".example");
  const templates = /** @type {HTMLTemplateElement[]} */ (all("template[data-on]"));
  const template = templates.find((it) => has(it.dataset.on, choice));
  if (example && template) example.replaceChildren(template.content.cloneNode(true));
}

/** @param {HTMLSelectElement} select */
export function offerSwitch(select) {
  const [own] = all("[data-generation]");
  select.value = own?.dataset.generation ?? withStorage(() => localStorage.getItem(KEY));
  if (select.selectedIndex < 0) select.value = "";
  show(select.value);
  select.addEventListener("change", () => {
    const choice = select.value;
    withStorage(() => localStorage.setItem(KEY, choice));
    if (!own) return show(choice);
    const page = has(own.dataset.siblings, choice) ? location.pathname.split("/").pop() : "";
    location.assign(`../${choice && `${choice}/`}${page || "index.html"}`);
  });
}
