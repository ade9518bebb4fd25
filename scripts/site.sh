#!/usr/bin/env bash
# Writes the explorer as a static site, with these games' tables. See docs/site.md.
set -euo pipefail
shopt -s inherit_errexit

usage="usage: scripts/site.sh OUT [GAME...]

Tables are taken from \$KNIGHTBREAK_TABLES, or else ./tables, and built there if they are missing.
\$KNIGHTBREAK names a program to use in place of a release build of this checkout."
default_games=(4x4 4x4j2 4x4j3 4x5 5x4 5x5 4x6 5x6r3j3 km1:3 km2:3 km2:KRRvK chess:3 chess:KQvKR chess:KBNvK)
policy="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
connect-src 'self'; base-uri 'none'; form-action 'none'"
mark=.knightbreak-site
platform=wasm32-unknown-unknown

fail() {
  echo "$1" >&2
  exit 2
}

case ${1:-} in
  -h | --help) echo "$usage" && exit ;;
  '' | -*) fail "$usage" ;;
esac
out=$1
shift
(($#)) || set -- "${default_games[@]}"

is_empty() {
  [[ -d $1 && -z $(cd -- "$1" && find . -mindepth 1 -maxdepth 1 ! -name .git || echo unreadable) ]]
}
if [[ -e $out && ! -e $out/$mark ]] && ! is_empty "$out"; then
  fail "error: $out is neither empty nor a site that this script wrote; name another folder"
fi
[[ -d $(rustc --print target-libdir --target $platform) ]] ||
  fail "error: Rust lacks the target for browsers; run \`rustup target add $platform\`"

root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
checkout=(--manifest-path "$root/Cargo.toml" --target-dir "$target" --locked)
if [[ -z ${KNIGHTBREAK:-} ]]; then
  cargo build "${checkout[@]}" --release
  KNIGHTBREAK=$target/release/knightbreak
fi
"$KNIGHTBREAK" build -- "$@"

# All is made apart, so that a failure leaves the old site as it was.
draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
mkdir "$draft/data"
cp -R "$root/src/web/page" "$draft/page"

cargo build "${checkout[@]}" --package knightbreak-wasm --target $platform --profile wasm
# Not every host compresses, and one that sees `.gz` may have the browser unpack it too soon.
gzip -9 -n <"$target/$platform/wasm/knightbreak_wasm.wasm" >"$draft/module.packed"
"$KNIGHTBREAK" site-data --json --with "$draft/module.packed" -- "$draft/data" "$@" \
  >"$draft/page/backend/data.json"

# The page's folder is named after all that is in it, so no cache can mix two editions.
page=$(
  cd "$draft/page"
  rm backend/server.js
  echo 'export { ask } from "./wasm.js";' >backend/index.js
  sed -i "/<meta charset/a\    <meta http-equiv=\"Content-Security-Policy\" content=\"$policy\">" index.html
  mapfile -t files < <(find . -type f -printf '%P\n' | LC_ALL=C sort)
  name=page-$(cat "${files[@]}" "$root/src/web/offline.js" | sha256sum | cut -c1-16)
  sed -i -E "s,(href|src)=\",&$name/," index.html
  printf '"%s"\n' "${files[@]}" | paste -sd, | sed 's/.*/[&]/' >files.json
  echo "$name"
)

mkdir -p "$out"
touch "$out/$mark"
rm -rf "$out/data" "$out"/page-????????????????
mv "$draft/data" "$out/data"
mv "$draft/page" "$out/$page"
cp "$root/src/web/offline.js" "$out/$page/index.html" "$out"
echo "The site is in $out: $(du -sh --si --apparent-size --exclude .git "$out" | cut -f1)B."
