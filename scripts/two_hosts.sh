#!/usr/bin/env bash
# Builds a game across two network namespaces of its own, which stand for two hosts. It checks the
# files against those of one process, and reports the traffic.
#
#   cargo build --release --features mpi
#   sudo scripts/two_hosts.sh [GAME]
#
# It needs Open MPI, iproute2, python3 and root. The namespaces reach nothing but each other.
set -euo pipefail

# Open MPI calls this script again in place of ssh: with a host, and the command to run there.
if [[ -n ${TWO_HOSTS_SECOND:-} ]]; then
  while [[ $1 == -* ]]; do shift; done
  shift
  exec ip netns exec "$TWO_HOSTS_SECOND" unshare --uts sh -c "hostname second; $*"
fi

game=${1:-5x5r2}
binary=$(realpath "${KNIGHTBREAK:-target/release/knightbreak}")
first=knightbreak-$$-1
second=knightbreak-$$-2
work=$(mktemp -d)
trap 'ip netns delete "$first"; ip netns delete "$second"; rm -rf "$work"' EXIT

ip netns add "$first"
ip netns add "$second"
ip link add wire netns "$first" type veth peer name wire netns "$second"
address=0
for host in "$first" "$second"; do
  ip -n "$host" address add "192.0.2.$((++address))/24" dev wire
  ip -n "$host" link set wire up
  ip -n "$host" link set lo up
done

cp "$0" "$work/agent"
ip netns exec "$first" env TWO_HOSTS_SECOND="$second" \
  mpirun --allow-run-as-root --bind-to none --host 192.0.2.1,192.0.2.2 \
  --mca plm_rsh_agent "$work/agent" --mca pml ob1 --mca btl self,tcp \
  --mca btl_tcp_if_include wire --mca oob_tcp_if_include wire \
  "$binary" build "$game" --mpi --threads 1 --tables "$work/two" --json >"$work/built.json" </dev/null

"$binary" build "$game" --tables "$work/one" >/dev/null
diff -r "$work/one" "$work/two"
echo "$game: two hosts built the same bytes as one process."

counted() { ip netns exec "$first" cat "/sys/class/net/wire/statistics/$1_bytes"; }
python3 - "$work/built.json" "$(($(counted rx) + $(counted tx)))" <<'PYTHON'
import json
import sys

with open(sys.argv[1]) as built:
    tables = json.load(built)["tables"]
entries = sum(table["entries"] for table in tables)
messages = sum(table["work"]["messages"] for table in tables)
sent = sum(table["work"]["bytes_sent"] for table in tables)
print(f"For each of {entries:,} stored positions: {messages / entries:.2f} messages between shards,")
print(f"{sent / entries:.2f} bytes between ranks, {int(sys.argv[2]) / entries:.2f} bytes on the wire.")
PYTHON
