#!/usr/bin/env bash
# Times builds against the yardstick, a one-thread solver that is run as `calm W H KNIGHTS`.
#
#   scripts/yardstick.sh path/to/calm [GAME...]
#
# All times are wall time, files included. A game with more jumps a turn is held against the
# yardstick's time for one jump, which is all that it plays.
set -euo pipefail

if (($# < 1)) || [[ ! -x $1 ]]; then
  echo "usage: $0 YARDSTICK [GAME...], where YARDSTICK is a program" >&2
  exit 2
fi
yardstick=$(realpath "$1")
shift
(($#)) || set -- 5x5r2 4x6r3 4x6r3j3
binary=${KNIGHTBREAK:-target/release/knightbreak}
tables=$(mktemp -d)
trap 'rm -rf "$tables"' EXIT

seconds() {
  local start=$EPOCHREALTIME
  "$@" >/dev/null || return
  awk -v start="${start/,/.}" -v end="${EPOCHREALTIME/,/.}" 'BEGIN { printf "%.2f", end - start }'
}

declare -A baseline
printf '%-10s %12s %10s %10s %8s %8s\n' game yardstick '1 thread' '2 threads' scaling ratio
for game; do
  if [[ ! $game =~ ^([3-8])x([4-8])(r([1-4]))?(j[123])?$ ]]; then
    echo "$game: write a game like 5x5, 5x5r2 or 4x6r3j3" >&2
    exit 2
  fi
  size=("${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" $((BASH_REMATCH[1] * ${BASH_REMATCH[4]:-1})))
  [[ -v baseline[${size[*]}] ]] || baseline[${size[*]}]=$(seconds "$yardstick" "${size[@]}")
  one=$(seconds "$binary" build "$game" --threads 1 --tables "$tables/1")
  two=$(seconds "$binary" build "$game" --threads 2 --tables "$tables/2")
  rm -r "${tables:?}"/{1,2}
  awk -v game="$game" -v base="${baseline[${size[*]}]}" -v one="$one" -v two="$two" 'BEGIN {
    printf "%-10s %10.2f s %8.2f s %8.2f s %7.2fx %7.1fx\n", game, base, one, two, one / two, base / two
  }'
done
