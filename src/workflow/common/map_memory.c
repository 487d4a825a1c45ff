#include "src/workflow/common/map_memory.h"

#include <math.h>

#include "backburn/internal/fail.h"

bb_status bb_check_map_memory(const char *name, bb_grid grid, bb_memory_need per_cell, const char *other_cure,
                              bb_error *err) {
    const double cells = (double)bb_grid_cells(grid);
    const bb_memory_fit fit =
        bb_memory_fit_of((bb_memory_need){cells * per_cell.written_bytes, cells * per_cell.reserved_bytes});
    if (fit.fitting_frac >= 1) return BB_OK;
    const double fitting_frac = 0.95 * fit.fitting_frac;
    if (fitting_frac <= 0) return bb_fail(err, BB_NO_MEMORY, "%s needs %s; allow it more", name, fit.words);
    return bb_fail(
        err, BB_NO_MEMORY,
        "%s: %d x %d cells need %s; import at most %.0f ha with --area, or all of it with --cell %.0f%s",
        name, grid.nx, grid.ny, fit.words, floor(fitting_frac * cells * grid.cell_m * grid.cell_m / 1e4),
        ceil(grid.cell_m / sqrt(fitting_frac)), other_cure);
}
