// Ground that fire cannot enter, as the edges of polygons: a break keeps its true width on any grid.
// Places are in cells from the map's corner. The polygons may overlap.
#ifndef BACKBURN_FRONT_BARRIERS_H
#define BACKBURN_FRONT_BARRIERS_H

#include "gpu/physics/ellipse.h"

#define BB_HAIR 0.004f  // of a cell: more than a place's rounding on the largest map

// The number of a barrier that has no width of its own, and is there only to be met; and its width in cells.
enum { BB_HAIRLINE = -2 };
#define BB_HAIRLINE_WIDTH (5 * BB_HAIR)

typedef struct {
    bb_vector from, to;  // the barrier is on the side that bb_inward gives
    int32_t barrier;
} bb_edge;

// A point just outside a barrier, from which fire goes on as it does from a cell's centre. So it turns
// corners, and finds a gap or a strip of fuel that holds no centre. Posts are in order round each ring.
typedef struct {
    bb_vector at;
    int32_t edge;  // that it stands before; -1 at a corner
} bb_post;

// A list in `lists` is its length, then the numbers of its edges or posts. List 0 is empty.
typedef struct {
    int nx, ny;
    const bb_edge *edges;
    const int32_t *list_of_cell;  // NULL if there are no barriers
    const int32_t *list_of_row, *lists;
    const bb_post *posts;
    const int32_t *posts_of_cell;
    int post_count, edge_count, list_entries;
} bb_barriers;

BB_INLINE bb_vector bb_inward(bb_edge edge) {
    return bb_direction(bb_vector_of(edge.from.y - edge.to.y, edge.to.x - edge.from.x));
}

BB_INLINE bool bb_has_edges(const bb_barriers *barriers, int cell) {
    return barriers->list_of_cell && barriers->list_of_cell[cell];
}

// The share of `path`, continued both ways, at which it meets the edge; INFINITY if it does not. Two edges
// judge the vertex between them by the same arithmetic, so no path slips through there.
BB_INLINE float bb_line_meets_edge(bb_edge edge, bb_vector from, bb_vector path) {
    const bb_vector first = bb_toward(from, edge.from), second = bb_toward(from, edge.to);
    const float first_side = bb_cross(path, first), second_side = bb_cross(path, second);
    if ((first_side > 0) == (second_side > 0)) return INFINITY;
    const bb_vector met = bb_moved(first, bb_toward(first, second), first_side / (first_side - second_side));
    return bb_dot(met, path) / bb_dot(path, path);
}

BB_INLINE float bb_meets_edge(bb_edge edge, bb_vector from, bb_vector path) {
    const float share = bb_line_meets_edge(edge, from, path);
    return share >= -1e-5f && share <= 1 + 1e-5f ? share : INFINITY;
}

typedef struct {
    float share;  // of the path; INFINITY if it meets nothing
    int edge;
} bb_meeting;

BB_INLINE void bb_meet_in_cell(const bb_barriers *barriers, int cell, bb_vector from, bb_vector path,
                               bb_meeting *first) {
    const int32_t *list = barriers->lists + barriers->list_of_cell[cell];
    for (int n = 1; n <= list[0]; n++) {
        const float share = bb_meets_edge(barriers->edges[list[n]], from, path);
        if (share >= first->share) continue;
        first->share = share;
        first->edge = list[n];
    }
}

// The first edge along a path, as far as that is on the map.
BB_INLINE bb_meeting bb_first_edge(const bb_barriers *barriers, bb_vector from, bb_vector path) {
    bb_meeting first = {INFINITY, 0};
    const float pieces = floorf(bb_length(path) / 1.5f) + 1;
    for (int piece = 0; (float)piece < pieces && first.share > (float)piece / pieces; piece++) {
        const bb_vector a = bb_moved(from, path, (float)piece / pieces),
                        b = bb_moved(from, path, (float)(piece + 1) / pieces);
        for (int j = (int)bb_max(bb_min(a.y, b.y), 0); j <= (int)bb_max(a.y, b.y) && j < barriers->ny; j++) {
            for (int i = (int)bb_max(bb_min(a.x, b.x), 0); i <= (int)bb_max(a.x, b.x) && i < barriers->nx;
                 i++)
                bb_meet_in_cell(barriers, j * barriers->nx + i, from, path, &first);
        }
    }
    return first;
}

// For a place on the map: by the winding number of the edges east of it.
BB_INLINE bool bb_in_barrier(const bb_barriers *barriers, bb_vector place) {
    if (!barriers->list_of_cell) return false;
    const int32_t *list = barriers->lists + barriers->list_of_row[(int)place.y];
    int winding = 0;
    for (int n = 1; n <= list[0]; n++) {
        const bb_edge edge = barriers->edges[list[n]];
        const bool southward = edge.to.y > place.y;
        if (southward == (edge.from.y > place.y)) continue;
        const float side = bb_cross(bb_toward(place, edge.from), bb_toward(place, edge.to));
        winding += southward ? side >= 0 : -(side < 0);
    }
    return winding != 0;
}

// How far barriers go on from a point of an edge. INFINITY if that is over `widest`, or off the map.
BB_INLINE float bb_width_across(const bb_barriers *barriers, bb_vector point, bb_vector inward,
                                float widest) {
    for (float done = BB_HAIR; done < widest;) {
        const bb_vector from = bb_moved(point, inward, done);
        if (!(from.x >= 0 && from.x < (float)barriers->nx && from.y >= 0 && from.y < (float)barriers->ny))
            break;
        if (!bb_in_barrier(barriers, from)) return done - BB_HAIR;
        done += bb_first_edge(barriers, from, bb_scaled(inward, widest)).share * widest + BB_HAIR;
    }
    return INFINITY;
}

#endif
