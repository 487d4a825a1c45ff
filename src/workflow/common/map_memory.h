// Refusing a map that a command has not the memory for, before any of it is read. docs/limits.md has the
// measurements behind each caller's figures.
#ifndef BACKBURN_WORKFLOW_COMMON_MAP_MEMORY_H
#define BACKBURN_WORKFLOW_COMMON_MAP_MEMORY_H

#include "backburn/internal/grid.h"
#include "backburn/status.h"
#include "src/sim/memory.h"

// `other_cure` ends the message, as in ", or give fewer --threads", and may be empty.
bb_status bb_check_map_memory(const char *name, bb_grid grid, bb_memory_need per_cell, const char *other_cure,
                              bb_error *err);

#endif
