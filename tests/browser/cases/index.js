// All cases, and the games whose tables they count on.

import { cube } from "./cube.js";
import { editing } from "./editing.js";
import { exploring } from "./exploring.js";
import { failing } from "./failing.js";
import { hands } from "./hands.js";
import { hosting } from "./hosting.js";
import { inView } from "./in-view.js";
import { languages } from "./languages.js";
import { layout } from "./layout.js";
import { playing } from "./playing.js";
import { published } from "./published.js";
import { puzzles } from "./puzzles.js";
import { searching } from "./searching.js";
import { sharing } from "./sharing.js";
import { tables } from "./tables.js";
import { together } from "./together.js";
import { walking } from "./walking.js";

export const GAMES = ["4x4", "5x4r2", "3x6j3", "km1:KQvK", "km2:KQvK", "chess:KRvK"];

const games = [exploring, playing, together, puzzles, searching, published, editing, cube, sharing];
const looks = [hands, languages, layout, inView];
export const CASES = [...games, failing, walking, ...looks, tables, hosting];
