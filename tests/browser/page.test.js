// The explorer's page, in a real Chromium. All cases share one browser and one server.

import { after, before, describe } from "node:test";
import { cube } from "./cases/cube.js";
import { editing } from "./cases/editing.js";
import { exploring } from "./cases/exploring.js";
import { playing } from "./cases/playing.js";
import { reach } from "./cases/reach.js";
import { searching } from "./cases/searching.js";
import { tables } from "./cases/tables.js";
import { Site } from "./site.js";

const site = new Site();
before(() => site.start(["4x4", "3x6j3", "km1:KQvK", "chess:KRvK"]));
after(() => site.stop());

for (const cases of [exploring, playing, searching, editing, cube, tables, reach]) {
  describe(cases.name, () => cases(site));
}
