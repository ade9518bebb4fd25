// The program under test, and the script that writes a static site with it.

import { execFile } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const BINARY = process.env.KNIGHTBREAK ?? inProject("target/debug/knightbreak");

export const newFolder = () => mkdtempSync(join(tmpdir(), "knightbreak-"));

export function writeSite(out, tables, games) {
  const env = { ...process.env, KNIGHTBREAK: BINARY, KNIGHTBREAK_TABLES: tables };
  return promisify(execFile)(inProject("scripts/site.sh"), [out, ...games], { env });
}
