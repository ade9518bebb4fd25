// The explorer's page, in the browser that TEST_BROWSER names. All cases share it and one server.

import { after, before, describe } from "node:test";
import { cube } from "./cases/cube.js";
import { editing } from "./cases/editing.js";
import { exploring } from "./cases/exploring.js";
import { failing } from "./cases/failing.js";
import { languages } from "./cases/languages.js";
import { layout } from "./cases/layout.js";
import { playing } from "./cases/playing.js";
import { searching } from "./cases/searching.js";
import { sharing } from "./cases/sharing.js";
import { tables } from "./cases/tables.js";
import { walking } from "./cases/walking.js";
import { Site } from "./site.js";

const site = new Site(process.env.TEST_BROWSER ?? "chromium");
before(() => site.start(["4x4", "3x6j3", "km1:KQvK", "km2:KQvK", "chess:KRvK"]));
after(() => site.stop());

const games = [exploring, playing, searching, editing, cube, sharing, failing, walking];
for (const cases of [...games, languages, layout, tables]) {
  describe(`${site.browserName}: ${cases.name}`, () => cases(site));
}
