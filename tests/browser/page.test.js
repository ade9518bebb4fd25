// The explorer's page, in the browser that TEST_BROWSER names. All cases share it and one server.

import { after, before, describe } from "node:test";
import { CASES, GAMES } from "./cases/index.js";
import { Site } from "./site.js";

const site = new Site(process.env.TEST_BROWSER ?? "chromium");
before(() => site.start(GAMES));
after(() => site.stop());

for (const cases of CASES) describe(`${site.browserName}: ${cases.name}`, () => cases(site));
