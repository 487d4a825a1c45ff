#include "src/plan/line_ground.h"

#include "backburn/internal/fail.h"

#define LEAST_BARE_M2 10000.0f  // a fire goes straight round less
#define RIDGE_REACH_M 200.0f    // a crest stands
#define RIDGE_RISE_M 10.0f      // this far over the ground that far to each side

const int bb_heading_steps[BB_HEADINGS][2] = {{1, 0},  {2, 1},  {1, 1},  {1, 2},   {0, 1},   {-1, 2},
                                              {-1, 1}, {-2, 1}, {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2},
                                              {0, -1}, {1, -2}, {1, -1}, {2, -1}};

bb_vector bb_node_point(const bb_nodes *nodes, int node) {
    return bb_centre_of(bb_place_at(
        &nodes->map, bb_min_int(node % nodes->nx * nodes->step + nodes->step / 2, nodes->map.nx - 1),
        bb_min_int(node / nodes->nx * nodes->step + nodes->step / 2, nodes->map.ny - 1)));
}

bool bb_line_can_run(const bb_line_ground *ground, bb_vector from, bb_vector to) {
    const bb_vector path = bb_toward(from, to);
    const int pieces = (int)(4 * bb_length(path)) + 1;
    for (int n = 0; n < pieces; n++) {
        const bb_vector a = bb_moved(from, path, (float)n / (float)pieces),
                        b = bb_moved(from, path, (float)(n + 1) / (float)pieces);
        for (int corner = 0; corner < 4; corner++) {
            const float x = corner & 1 ? a.x : b.x, y = corner & 2 ? a.y : b.y;
            if (!bb_is_on_map(&ground->nodes.map, x, y) ||
                !ground->is_buildable[(int)y * ground->nodes.map.nx + (int)x])
                return false;
        }
    }
    return true;
}

bool bb_strip_has_fuel(const bb_line_ground *ground, bb_vector at, bb_vector along) {
    const bb_vector across = bb_direction(bb_vector_of(-along.y, along.x));
    const int steps = (int)(4 * ground->half_width) + 1;
    for (int n = -steps; n <= steps; n++) {
        const bb_vector point = bb_moved(at, across, ground->half_width * (float)n / (float)steps);
        if (bb_is_on_map(&ground->nodes.map, point.x, point.y) &&
            ground->map->models[ground->map->land.fuel[(int)point.y * ground->nodes.map.nx + (int)point.x]] &&
            !bb_in_barrier(ground->barriers, point))
            return true;
    }
    return false;
}

static void offer_anchor(bb_line_ground *ground, bb_anchor_kind kind, bb_vector at) {
    if (!bb_is_on_map(&ground->nodes.map, at.x, at.y)) return;
    const int node = bb_node_of(&ground->nodes, (int)at.x, (int)at.y);
    const bb_vector middle = bb_node_point(&ground->nodes, node);
    bb_anchor *best = &ground->anchors[node];
    const bool is_better =
        kind > best->kind ||
        (kind == best->kind && bb_length(bb_toward(middle, at)) < bb_length(bb_toward(middle, best->at)));
    if (is_better && bb_line_can_run(ground, middle, at)) *best = (bb_anchor){kind, at};
}

static void offer_along(bb_line_ground *ground, bb_anchor_kind kind, bb_vector from, bb_vector to) {
    const int pieces = (int)bb_min(2 * bb_length(bb_toward(from, to)), 1e6f) + 1;
    for (int n = 0; n < pieces; n++)
        offer_anchor(ground, kind, bb_moved(from, bb_toward(from, to), ((float)n + 0.5f) / (float)pieces));
}

void bb_line_ground_add_break(bb_line_ground *ground, const bb_vector *points, int count) {
    for (int n = 1; n < count; n++) offer_along(ground, BB_OWN_BREAK, points[n - 1], points[n]);
}

// A line ends a little inside the barrier, so that no gap is left.
static void anchor_to_barriers(bb_line_ground *ground, const bb_line_ground_def *def) {
    for (int n = 0; n < def->barriers->edge_count; n++) {
        const bb_edge edge = def->barriers->edges[n];
        const bb_anchor_kind kind = def->kind_of_barrier[edge.barrier];
        const bb_vector inward = bb_scaled(bb_inward(edge), 0.5f / def->map->land.cell_m);
        if (def->anchors & 1U << kind)
            offer_along(ground, kind, bb_moved(edge.from, inward, 1), bb_moved(edge.to, inward, 1));
    }
}

static bool is_bare(const bb_fuel_map *map, bb_place place) {
    return place.on_map && map->land.fuel[place.cell] != BB_FUEL_OFF_MAP &&
           !map->models[map->land.fuel[place.cell]];
}

// Floods each patch of ground that does not burn. `patch` has room for every cell.
static void anchor_to_bare_ground(bb_line_ground *ground, const bb_line_ground_def *def, uint8_t *is_seen,
                                  int32_t *patch) {
    const bb_land *land = &def->map->land;
    const int nx = land->tiling.nx;
    for (int first = 0; first < nx * land->tiling.ny; first++) {
        if (is_seen[first] || !is_bare(def->map, bb_place_at(&land->tiling, first % nx, first / nx)))
            continue;
        int count = 1;
        patch[0] = first, is_seen[first] = true;
        for (int n = 0; n < 9 * count; n++) {
            const bb_place next =
                bb_place_at(&land->tiling, patch[n / 9] % nx + n % 3 - 1, patch[n / 9] / nx + n % 9 / 3 - 1);
            if (is_bare(def->map, next) && !is_seen[next.cell]) is_seen[patch[count++] = next.cell] = true;
        }
        for (int n = 0; (float)count * land->cell_m * land->cell_m >= LEAST_BARE_M2 && n < count; n++) {
            const bb_anchor_kind kind = land->fuel[patch[n]] == BB_FUEL_WATER ? BB_WATERSIDE : BB_BARE_GROUND;
            if (def->anchors & 1U << kind)
                offer_anchor(ground, kind, bb_centre_of_cell(&land->tiling, patch[n]));
        }
    }
}

static bool is_crest(const bb_land *land, bb_place place) {
    const float here_m = land->elevation_m[place.cell];
    for (int heading = 0; heading < BB_SECTORS; heading += 2) {
        const int di = bb_heading_steps[heading][0], dj = bb_heading_steps[heading][1];
        const int far = bb_max_int((int)(RIDGE_REACH_M / land->cell_m / bb_hypot((float)di, (float)dj)), 1);
        bool is_highest = true;
        for (int n = -far; is_highest && n <= far; n++) {
            const bb_place other = bb_place_at(&land->tiling, place.i + n * di, place.j + n * dj);
            is_highest =
                other.on_map && land->elevation_m[other.cell] <= here_m - (abs(n) == far ? RIDGE_RISE_M : 0);
        }
        if (is_highest) return true;
    }
    return false;
}

// Closes the cells of a row or a column that lie within `reach` of a closed one, or of an end.
static void shrink(uint8_t *is_open, int count, int stride, int reach) {
    for (int backward = 0; backward < 2; backward++) {
        for (int n = 0, run = 0; n < count; n++) {
            uint8_t *cell = &is_open[(backward ? count - 1 - n : n) * stride];
            run = *cell ? run + 1 : 0;
            *cell = run > reach;
        }
    }
}

// The cells from which a strip stays on mapped ground, and off the starts: clearing one would put its fire
// out before it began.
static void find_room(bb_line_ground *ground, const bb_line_ground_def *def) {
    const bb_land *land = &def->map->land;
    const int nx = land->tiling.nx, ny = land->tiling.ny, reach = (int)ceilf(def->half_width);
    for (int cell = 0; cell < nx * ny; cell++)
        ground->is_buildable[cell] = land->fuel[cell] != BB_FUEL_OFF_MAP;
    for (size_t n = 0; n < def->start_count; n++) {
        const bb_vector at = def->starts[n].at;
        if (bb_is_on_map(&land->tiling, at.x, at.y)) ground->is_buildable[(int)at.y * nx + (int)at.x] = false;
    }
    for (int j = 0; j < ny; j++) shrink(ground->is_buildable + j * nx, nx, 1, reach);
    for (int i = 0; i < nx; i++) shrink(ground->is_buildable + i, ny, nx, reach);
}

static void survey_cells(bb_line_ground *ground, const bb_line_ground_def *def) {
    const bb_land *land = &def->map->land;
    const int nx = land->tiling.nx, cells = nx * land->tiling.ny;
    const float steepest = tanf(bb_min(def->steepest_deg, 89) * (float)BB_PI / 180);
    for (int cell = 0; cell < cells; cell++) {
        ground->is_buildable[cell] =
            ground->is_buildable[cell] && !(def->excluded && def->excluded[cell]) &&
            bb_length(bb_land_slope(land, bb_place_at(&land->tiling, cell % nx, cell / nx))) <= steepest;
    }
    for (int cell = 0; (def->anchors & 1U << BB_RIDGE) && cell < cells; cell++) {
        const bb_place place = bb_place_at(&land->tiling, cell % nx, cell / nx);
        if (is_crest(land, place)) offer_anchor(ground, BB_RIDGE, bb_centre_of(place));
    }
}

static void find_steps(bb_line_ground *ground, const bb_line_ground_def *def) {
    const bb_nodes *nodes = &ground->nodes;
    for (int node = 0; node < nodes->nx * nodes->ny; node++) {
        if (def->anchors & 1U << BB_OPEN_END) offer_anchor(ground, BB_OPEN_END, bb_node_point(nodes, node));
        for (int heading = 0; heading < BB_SECTORS; heading++) {
            const int i = node % nodes->nx + bb_heading_steps[heading][0],
                      j = node / nodes->nx + bb_heading_steps[heading][1];
            if (i < 0 || i >= nodes->nx || j >= nodes->ny ||
                !bb_line_can_run(ground, bb_node_point(nodes, node), bb_node_point(nodes, j * nodes->nx + i)))
                continue;
            ground->open_steps[node] |= 1U << heading;
            ground->open_steps[j * nodes->nx + i] |= 1U << (heading + BB_SECTORS);
        }
    }
}

bb_status bb_line_ground_init(bb_line_ground *ground, const bb_line_ground_def *def, bb_error *err) {
    const size_t cells = bb_grid_cells(def->map->grid), nodes = (size_t)def->nodes.nx * def->nodes.ny;
    *ground = (bb_line_ground){def->nodes,
                               calloc(cells, 1),
                               calloc(nodes, sizeof(uint16_t)),
                               calloc(nodes, sizeof(bb_anchor)),
                               def->map,
                               def->barriers,
                               def->half_width};
    uint8_t *is_seen = calloc(cells, 1);
    int32_t *patch = calloc(cells, sizeof *patch);
    const bool has_room = ground->is_buildable && ground->open_steps && ground->anchors && is_seen && patch;
    if (has_room) {
        find_room(ground, def);
        survey_cells(ground, def);
        find_steps(ground, def);
        anchor_to_barriers(ground, def);
        anchor_to_bare_ground(ground, def, is_seen, patch);
    }
    free(is_seen);
    free(patch);
    return has_room ? BB_OK : bb_out_of_memory(err, "the search");
}

void bb_line_ground_free(bb_line_ground *ground) {
    free(ground->is_buildable);
    free(ground->open_steps);
    free(ground->anchors);
    *ground = (bb_line_ground){0};
}
