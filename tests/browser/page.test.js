// The explorer's page, in the browser that TEST_BROWSER names, on the back end that TEST_BACKEND does.

import { after, before, describe } from "node:test";
import { CASES, GAMES } from "./cases/index.js";
import { Site } from "./site.js";

const site = new Site(process.env.TEST_BROWSER ?? "chromium", process.env.TEST_BACKEND ?? "server");
before(() => site.start(GAMES));
after(() => site.stop());

for (const cases of CASES)
  describe(`${site.browserName}, ${site.backend}: ${cases.name}`, () => cases(site));
