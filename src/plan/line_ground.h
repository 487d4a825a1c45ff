// Where a crew could build a line, and where it could end one. Places are in cells from the map's corner.
#ifndef BACKBURN_PLAN_LINE_GROUND_H
#define BACKBURN_PLAN_LINE_GROUND_H

#include "src/plan/flows.h"

// From the weakest to the best. A set of them has the bit 1 << kind for each.
typedef enum {
    BB_NO_ANCHOR,
    BB_OPEN_END,
    BB_RIDGE,
    BB_BARE_GROUND,
    BB_OWN_BREAK,
    BB_WATERSIDE,
    BB_ROADSIDE
} bb_anchor_kind;

typedef struct {
    bb_anchor_kind kind;
    bb_vector at;
} bb_anchor;

typedef struct {
    const bb_fuel_map *map;
    bb_nodes nodes;
    float steepest_deg;
    float half_width;            // of a line's strip
    const uint8_t *excluded;     // by cell; may be NULL
    const bb_lit_point *starts;  // of fires, which a strip must keep off
    size_t start_count;
    unsigned anchors;
    const bb_barriers *barriers;
    const bb_anchor_kind *kind_of_barrier;  // by an edge's `barrier`
} bb_line_ground_def;

enum { BB_HEADINGS = 2 * BB_SECTORS };

// The step to a node at each heading, from east toward south.
extern const int bb_heading_steps[BB_HEADINGS][2];

typedef struct {
    bb_nodes nodes;
    uint8_t *is_buildable;  // by cell
    uint16_t *open_steps;   // by node: a bit for each heading
    bb_anchor *anchors;     // by node: the best in its block
    const bb_fuel_map *map;
    const bb_barriers *barriers;
    float half_width;
} bb_line_ground;

// It keeps the pointers `map` and `barriers`, and must be freed even if this fails.
bb_status bb_line_ground_init(bb_line_ground *ground, const bb_line_ground_def *def, bb_error *err);
void bb_line_ground_free(bb_line_ground *ground);

// The centre of a cell.
bb_vector bb_node_point(const bb_nodes *nodes, int node);

// Whether every cell that it touches is buildable.
bool bb_line_can_run(const bb_line_ground *ground, bb_vector from, bb_vector to);

// Whether anything burns across the width of a strip, where it passes `at` in the direction of `along`.
bool bb_strip_has_fuel(const bb_line_ground *ground, bb_vector at, bb_vector along);

// Later lines may end on this one.
void bb_line_ground_add_break(bb_line_ground *ground, const bb_vector *points, int count);

#endif
