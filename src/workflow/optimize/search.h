// One search for a plan, and its steps. Every process takes the same steps, on the same sums.
#ifndef BACKBURN_WORKFLOW_OPTIMIZE_SEARCH_H
#define BACKBURN_WORKFLOW_OPTIMIZE_SEARCH_H

#include "backburn/optimize.h"
#include "src/plan/lines.h"
#include "src/workflow/compare/state.h"

#define BB_USUAL_BREAK_M 60.0
#define BB_USUAL_ANCHORS "roads,water,bare,ridges"
enum { BB_LINES_A_ROUND = 24, BB_MOST_AT_ONCE = 60 };  // candidates in a trial: proposed, and the user's
enum { BB_MOST_SEARCH_FIRES = 20000, BB_MOST_NODES = 400000 };

#define BB_PROPOSED "the proposal"  // for messages

// A break that might be chosen.
typedef struct {
    int treatment;  // its place in the search's
    bb_plan_shape shape;
    double price;  // in metres or in money, as the limit is
    bb_anchor_kind ends[2];
    bb_interval alone;  // its change to the search's fires, as first tried
    double saves;       // in the mean of those fires, as last tried
    int tried_after;    // how many had been chosen by then
    int order;          // of choosing, from 1; 0 if it was not chosen
} bb_candidate;

typedef struct {
    const bb_optimize_def *def;
    bb_plan_def plan;  // with its defaults filled in
    bb_compare_def compare_def;
    bb_comparison land;  // the untreated land and the fires, until the search ends
    json_t *notes;       // a report, for the warnings of the search itself
    bool has_stopped;    // the processes have agreed to stop, and must not meet again

    GArray *treatments;  // of bb_treatment: all that were ever candidates
    GArray *candidates;  // of bb_candidate
    GArray *chosen;      // of int: their places in `candidates`
    double limit, spent;
    int rounds;

    int fires;  // of the search
    double mean_ha;
    bb_flows flows;
    bb_vector *building_at;
    bb_line_ground ground;
    bool has_open_ends;  // a line needs no anchor
    double price_per_m;

    const char *stage;
    double done_from, done_to;  // of the whole command, for the pass under way
} bb_plan_search;

static inline bb_candidate *bb_candidate_at(const bb_plan_search *search, int place) {
    return &g_array_index(search->candidates, bb_candidate, place);
}

static inline bb_candidate *bb_chosen_at(const bb_plan_search *search, int order) {
    return bb_candidate_at(search, g_array_index(search->chosen, int, order));
}

static inline bb_measure bb_aim_of(const bb_plan_search *search) {
    return (bb_measure)search->def->rank_by;
}

// candidates.c

// Checks the treatment of proposed lines, or reads the user's candidates.
bb_status bb_search_read_candidates(bb_plan_search *search, bb_error *err);

// The text of --anchors, or NULL, as a bit for each bb_anchor_kind.
bb_status bb_read_anchors(const char *text, unsigned *anchors, bb_error *err);

// Once the flows have their nodes.
bb_status bb_search_survey_ground(bb_plan_search *search, bb_error *err);

// Adds new lines to the candidates.
bb_status bb_search_propose(bb_plan_search *search, bb_error *err);

void bb_search_choose(bb_plan_search *search, int candidate);

// What a candidate that has been tried saves for its price: `alone`, or else as it was last tried.
double bb_yield_of(const bb_candidate *candidate, bool alone);

// Places of such candidates, the best first.
void bb_search_sort_by_yield(const bb_plan_search *search, bool alone, GArray *places);

// The first `count` that were chosen, and then the candidate `extra` unless it is -1. The array only borrows
// what it holds.
GArray *bb_search_treatments(const bb_plan_search *search, int count, int extra);

// The same as a shape, as it is when it is new. It is left empty for no treatments.
bb_status bb_search_shape(const bb_plan_search *search, int count, int extra, bb_plan_shape *shape,
                          bb_error *err);

// strips.c

// A line, or several where it crosses ground that cannot burn at any part of its width. It may be empty.
OGRGeometryH bb_search_strip_of(const bb_plan_search *search, const bb_break_line *line);

// trials.c

// Plans that differ from the first only by some candidates.
typedef struct {
    int chosen;  // how many of those it has
    int extra;   // a candidate, or -1
} bb_trial_plan;

typedef struct {
    const bb_trial_plan *plans;
    int plan_count;
    enum { BB_ALL_SEARCH_FIRES, BB_NEAR_SEARCH_FIRES, BB_FRESH_FIRES } fires;
    bool moves_flows;
} bb_trial_def;

typedef struct {
    int fires;
    float *saved;  // by plan but the first, and by fire
    double mean_ha;
} bb_trial;

// Takes the status of the steps before it, as bb_compare_burn does. Release `saved` with g_free.
bb_status bb_search_try(bb_plan_search *search, const bb_trial_def *def, bb_status so_far, bb_trial *results,
                        bb_error *err);

bb_progress bb_search_progress(bb_plan_search *search);

// rounds.c

bb_status bb_search_run(bb_plan_search *search, bb_status so_far, bb_error *err);

// findings.c

// The benefit of each larger part of the plan but the whole, on the fresh fires.
bb_status bb_search_try_budgets(bb_plan_search *search, bb_status so_far, json_t *rows, bb_error *err);

// To the report of the whole plan's comparison.
void bb_search_add_findings(const bb_plan_search *search, const bb_comparison *check, json_t *rows);

// Writes the proposal beside a project that is locked, and gives the error that says so.
bb_status bb_search_rescue_plan(const bb_comparison *check, bb_error *err);

#endif
