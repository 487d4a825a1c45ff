#!/usr/bin/env bash
# Reads ptxas's report for an H100, and fails if a kernel of the coupled model spills or uses the stack.
# usage: no_spills.sh NVCC SOURCE...
set -euo pipefail
cd "$(dirname "$0")/.."
for source in "${@:2}"; do
    "$1" -arch=sm_90 -O3 --fmad=false -I. -Iinclude -Xptxas -v -cubin -o /dev/null "$source" 2>&1
done | awk '/Function properties/ { name = $NF }
    /stack frame/ { kernels++; if ($1 + $5 + $9 > 0) { print name ":" $0; failed = 1 } }
    END { print kernels + 0, "kernels"; exit failed || !kernels }'
