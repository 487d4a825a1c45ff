// The flow across a line is the area that burned beyond it, and the lines that are proposed cut the most.
#include "src/plan/choice.h"
#include "src/plan/lines.h"
#include "tests/core/plain.h"

static void keep_cell(void *scar, const bb_burned_cell *cell) {
    REQUIRE(BB_APPEND(((bb_scar *)scar)->cells, (bb_burned){cell->place.cell, cell->time_s, 1, cell->ray}));
}

static bb_scar scar_of(plain *p, const bb_fuel_map *map, bb_vector at, float duration_s) {
    bb_scar scar = {0};
    bb_wildfire *fire = NULL;
    REQUIRE(bb_wildfire_create(map, &fire, NULL) == BB_OK);
    p->fire.on_burn = keep_cell, p->fire.user = &scar;
    bb_wildfire_begin(fire, &p->fire);
    bb_wildfire_light(fire, &(bb_lit_point){BB_LIT_POINT, at, 0}, 1);
    REQUIRE(bb_wildfire_advance_to(fire, duration_s, NULL) == BB_OK);
    bb_wildfire_destroy(fire);
    return scar;
}

static bb_flows flows_on(const bb_fuel_map *map, int step) {
    const bb_nodes nodes = bb_nodes_of(map->land.tiling, step);
    const size_t count = (size_t)nodes.nx * nodes.ny * BB_SECTORS * 2;
    return (bb_flows){.def.nodes = nodes, .sums = calloc(count, sizeof(int64_t)), .sum_count = count};
}

static void add(const bb_flows *flows, const bb_scar *scar, int sign) {
    static int32_t place_of_cell[CELLS];
    bb_flow_scratch scratch = {0};
    REQUIRE(flows->sums && bb_flows_add(flows, scar, sign, place_of_cell, &scratch));
    free(scratch.worth.items);
}

static void the_flow_across_a_line_is_what_burned_beyond_it(double toward_deg) {
    enum { COLUMN = 110, SOUTHWARD = BB_SECTORS / 2 };
    plain *p = plain_of(GRASS, 25, toward_deg);
    bb_fuel_map map;
    REQUIRE(bb_fuel_map_init(&map, &p->land, NULL) == BB_OK);
    bb_scar scar = scar_of(p, &map, bb_vector_of(80.5f, 120.5f), 4 * 3600);
    const bb_flows flows = flows_on(&map, 1);
    add(&flows, &scar, 1);
    double beyond = 0, across = 0;
    for (size_t n = 0; n < scar.cells.count; n++) beyond += scar.cells.items[n].cell % SIDE >= COLUMN;
    for (int row = 0; row < SIDE; row++)
        across += bb_cross(bb_vector_of(0, 1), bb_flow_across(&flows, row * SIDE + COLUMN, SOUTHWARD));
    CHECK(beyond > 500);
    CHECK_RELATIVE(across, beyond, 0.05);
    add(&flows, &scar, -1);
    size_t left = 0;
    for (size_t n = 0; n < flows.sum_count; n++) left += flows.sums[n] != 0;
    CHECK(left == 0);
    free(flows.sums);
    bb_scar_free(&scar);
}

// The lines, from bare ground to bare ground, across one fire. `burned` gets its cells.
static bb_break_lines lines_across(plain *p, float duration_s, float longest, float *burned) {
    bb_fuel_map map;
    REQUIRE(bb_fuel_map_init(&map, &p->land, NULL) == BB_OK);
    bb_scar scar = scar_of(p, &map, bb_vector_of(80.5f, 120.5f), duration_s);
    const bb_flows flows = flows_on(&map, 2);
    add(&flows, &scar, 1);
    bb_line_ground ground;
    const bb_line_ground_def def = {.map = &map,
                                    .nodes = flows.def.nodes,
                                    .steepest_deg = 30,
                                    .anchors = 1U << BB_BARE_GROUND,
                                    .barriers = &p->fire.barriers};
    REQUIRE(bb_line_ground_init(&ground, &def, NULL) == BB_OK);
    bb_break_lines lines = {0};
    REQUIRE(bb_propose_lines(&(bb_line_search){&ground, &flows, longest, 10, 4}, &lines, NULL) == BB_OK &&
            lines.count > 0);
    *burned = (float)scar.cells.count;
    bb_line_ground_free(&ground);
    free(flows.sums);
    bb_scar_free(&scar);
    return lines;
}

// A wall of rock, with a gap that runs from row 115 to row 125.
static void the_best_line_closes_a_gap(void) {
    plain *p = plain_of(GRASS, 25, 90);
    for (int cell = 0; cell < CELLS; cell++)
        if (abs(cell % SIDE - 100) < 4 && abs(cell / SIDE - 120) > 5) p->land.fuel[cell] = BB_FUEL_BARE;
    float burned;
    bb_break_lines lines = lines_across(p, 4 * 3600, 20, &burned);
    const bb_vector from = lines.items[0].points[0], to = lines.items[0].points[lines.items[0].count - 1];
    CHECK(fabsf(from.x - 100.5f) < 4 && fabsf(to.x - 100.5f) < 4);
    CHECK(bb_min(from.y, to.y) < 115 && bb_max(from.y, to.y) > 126 && lines.items[0].length < 16);
    bb_break_lines_free(&lines);
}

// The only anchors are rock along the north and south edges, and the fire is a few cells wide.
static void a_line_reaches_far_anchors_from_a_narrow_flow(void) {
    plain *p = plain_of(GRASS, 25, 90);
    for (int cell = 0; cell < CELLS; cell++)
        if (cell / SIDE < 2 || cell / SIDE >= SIDE - 2) p->land.fuel[cell] = BB_FUEL_BARE;
    float burned;
    bb_break_lines lines = lines_across(p, 1800, 2 * SIDE, &burned);
    CHECK(lines.items[0].length > SIDE - 4 && lines.items[0].cut > 0.5f * burned);
    bb_break_lines_free(&lines);
}

static void two_breaks_that_stop_one_fire_do_not_save_it_twice(void) {
    bb_offer offers[] = {{(float[]){10, 0, 0}, 1, false},
                         {(float[]){9, 1, 0}, 1, false},
                         {(float[]){0, -1, 4}, 1, false},
                         {(float[]){0, 0, 50}, 9, false}};
    double added = 0;
    CHECK(bb_best_offer(offers, 4, 3, 9, &added) == 0 && added == 10);
    offers[0].is_taken = true;
    CHECK(bb_best_offer(offers, 4, 3, 9, &added) == 3 && added == 50);
    CHECK(bb_best_offer(offers, 4, 3, 8, &added) == 2 && added == 3);
    CHECK(bb_best_offer(offers, 4, 3, 0.5, &added) == -1);
}

int main(void) {
    RUN(the_flow_across_a_line_is_what_burned_beyond_it(90));
    RUN(the_flow_across_a_line_is_what_burned_beyond_it(70));
    RUN(the_flow_across_a_line_is_what_burned_beyond_it(135));
    RUN(the_best_line_closes_a_gap());
    RUN(a_line_reaches_far_anchors_from_a_narrow_flow());
    RUN(two_breaks_that_stop_one_fire_do_not_save_it_twice());
    return check_summary();
}
