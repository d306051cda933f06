// The widgets on the site's own pages, which share the explorer's wasm.

import { install } from "../classic.js";
import { startFirstPart } from "../parts.js";

install(async (script) => {
  const addSecondPart = await startFirstPart(script);
  await addSecondPart();
});
