#include "src/plan/scar.h"

#include "gpu/physics/spotting.h"

// Those beyond the burn's grid reach assets too.
static void add_embers(const bb_burn *burn, bb_grid grid, bb_scar *scar) {
    for (size_t n = 0, cell; n < burn->ember_count; n++) {
        const bb_landed_ember *ember = &burn->embers[n];
        if (!bb_grid_cell_at(grid, ember->east_m, ember->north_m, &cell)) continue;
        scar->out_of_memory |= !BB_APPEND(scar->showered, (int32_t)cell);
        if (!ember->caught) continue;
        const bb_jump jump = {bb_point_on_grid(grid, ember->from_east_m, ember->from_north_m),
                              bb_point_on_grid(grid, ember->east_m, ember->north_m),
                              ember->landed_s + BB_SPOT_FIRE_LAG_S, BB_BY_EMBER};
        scar->out_of_memory |= !BB_APPEND(scar->jumps, jump);
    }
}

void bb_scar_of_burn(const bb_burn *burn, bb_grid grid, bb_scar *scar) {
    bb_scar_clear(scar);
    scar->reached_edge = burn->reached_edge;
    add_embers(burn, grid, scar);
    for (size_t cell = 0; cell < bb_grid_cells(burn->grid); cell++) {
        if (burn->arrival_s[cell] < INFINITY)
            bb_scar_add_area(scar, burn->grid.cell_m * burn->grid.cell_m, burn->flame_length_m[cell],
                             burn->fire_type[cell]);
    }
    for (int j = 0; j < grid.ny; j++) {
        for (int i = 0; i < grid.nx; i++) {
            size_t fine;
            if (!bb_grid_cell_at(burn->grid, grid.west_m + (i + 0.5) * grid.cell_m,
                                 grid.north_m - (j + 0.5) * grid.cell_m, &fine) ||
                burn->arrival_s[fine] == INFINITY)
                continue;
            scar->out_of_memory |= !BB_APPEND(
                scar->cells,
                (bb_burned){j * grid.nx + i, burn->arrival_s[fine], burn->flame_length_m[fine], {0, 0}});
        }
    }
}
