// Runs each test of the explorer's controls twice: on the page, and inside <wavebits-explorer>.

import { after, test } from "node:test";
import { launch, serve, STRICT } from "./harness.js";
import { host, manual, openTab } from "./host.js";

/** A tab on someone else's page, with a widget that fills it and holds what the link's `fragment` does. */
async function openWidget(t, browser, fragment = "") {
  const { url } = await host(t, await manual(t, ""), STRICT);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  const keys = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  await tab.page.evaluate(({ mcpu = "", mattr = "", sel = "", as = "", src = "", ...others }) => {
    const widget = Object.assign(document.createElement("wavebits-explorer"), { value: src });
    Object.entries({ mcpu, mattr, as, line: sel }).forEach(([name, value]) => widget.setAttribute(name, value));
    if (others.view === "run") Object.entries(others).forEach(([name, value]) => widget.setAttribute(name, value));
    Object.assign(widget.style, { height: "100vh", margin: "0" });
    document.body.style.margin = "0";
    document.body.append(widget);
  }, keys);
  tab.scope = "wavebits-explorer >>> ";
  await tab.find(".cm-line");
  return tab;
}

/** Returns a function like `test`, whose body also gets a way to open the explorer at a link's fragment. */
export async function everywhere(kind = "chrome") {
  const [server, browser] = await Promise.all([serve(undefined, { headers: STRICT }), launch(kind)]);
  after(() => browser.close().finally(server.close));
  const places = {
    "on the page": async (t, fragment) => (await openTab(t, browser, server.url)).visit(fragment),
    "in a widget": (t, fragment) => openWidget(t, browser, fragment),
  };
  return (name, body) => {
    for (const [place, open] of Object.entries(places)) test(`${name}, ${place}`, (t) => body(t, open));
  };
}
