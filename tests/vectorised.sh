#!/usr/bin/env bash
# Reads GCC's report, and fails unless every loop of every cell and column kernel is vectorised for AVX2.
# usage: vectorised.sh COMPILER FLAG...
set -euo pipefail
cd "$(dirname "$0")/.."
report=$(mktemp)
trap 'rm -f "$report"' EXIT

status=0
for header in $(grep -lE '^BB_(CELL|COLUMN|UP_DOWN)_KERNEL' gpu/*/*_kernels.h); do
    "$@" -I. -Iinclude -fdump-tree-vect-optimized="$report" -c -o /dev/null "$(grep -l "$header" gpu/*/*.c)"
    while read -r shape kernel; do
        needed=1
        [[ $shape != UP_DOWN ]] || needed=2
        found=$(awk -v name="${kernel}_span.avx2" '/^;; Function/ { inside = $3 == name }
            inside && /loop vectorized using 32 byte/ { loops++ } END { print loops + 0 }' "$report")
        echo "$kernel: $found vectorised loops"
        ((found >= needed)) || status=1
    done < <(sed -nE 's/^BB_(CELL|COLUMN|UP_DOWN)_KERNEL\((\w+).*/\1 \2/p' "$header")
done
exit $status
