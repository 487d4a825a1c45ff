// Heights from diameters, by the species' curves bent to fit the heights that a list has:
//     ln((height - 1.3) / (curve - 1.3)) = level + slope ln(dbh) + the species' own offset.
#include "src/forest/allometry.h"
#include "src/workflow/common/report.h"
#include "src/workflow/inventory/inventory.h"

enum { LEAST_MEASURED = 10, FOLDS = 10, ROUNDS = 20 };

// An offset, or the slope, is drawn toward zero as if so many more trees showed none.
#define PRIOR_TREES 5.0

typedef struct {
    int species_id;
    double log_dbh, curve_m, height_m;  // both above breast height
} pair;

typedef struct {
    double level, slope, mean_log_dbh, least_log_dbh, most_log_dbh, gain;
    double *offsets;  // by species
} fit;

static pair pair_of(const bb_tree *tree) {
    return (pair){tree->species_id, logf(tree->dbh_cm),
                  bb_height_of_dbh_m(bb_species_or_conifer(tree->species_id), tree->dbh_cm) -
                      BB_BREAST_HEIGHT_M,
                  tree->height_m - BB_BREAST_HEIGHT_M};
}

static double shift_of(const fit *bent, pair tree) {
    return bent->level + bent->offsets[tree.species_id] +
           bent->slope * (CLAMP(tree.log_dbh, bent->least_log_dbh, bent->most_log_dbh) - bent->mean_log_dbh);
}

static double fitted_m(const fit *bent, pair tree) {
    return bent->gain * tree.curve_m * exp(shift_of(bent, tree));
}

static double miss_of(const fit *bent, pair tree) {
    return log(tree.height_m / tree.curve_m) - shift_of(bent, tree);
}

static void refit(fit *bent, const pair *pairs, size_t count, int most_id) {
    double level = 0, slope = 0, spread = PRIOR_TREES, (*sums)[2] = g_malloc0_n(most_id + 1, sizeof *sums);
    for (size_t n = 0; n < count; n++) {
        const double away = pairs[n].log_dbh - bent->mean_log_dbh, miss = miss_of(bent, pairs[n]);
        level += miss / (double)count;
        slope += away * (miss + bent->slope * away);
        spread += away * away;
    }
    bent->level += level;
    bent->slope = slope / spread;
    for (size_t n = 0; n < count; n++) {
        sums[pairs[n].species_id][0] += miss_of(bent, pairs[n]) + bent->offsets[pairs[n].species_id];
        sums[pairs[n].species_id][1]++;
    }
    for (int id = 0; id <= most_id; id++) bent->offsets[id] = sums[id][0] / (sums[id][1] + PRIOR_TREES);
    g_free(sums);
}

// To all the pairs but those of one fold. Release its offsets with g_free.
static fit fit_to(const GArray *all, int left_out, int most_id) {
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(pair));
    for (guint n = 0; n < all->len; n++)
        if ((int)(n % FOLDS) != left_out) g_array_append_val(used, g_array_index(all, pair, n));
    const pair *pairs = (const pair *)used->data;
    fit bent = {.least_log_dbh = INFINITY,
                .most_log_dbh = -INFINITY,
                .gain = 1,
                .offsets = g_new0(double, most_id + 1)};
    for (guint n = 0; n < used->len; n++) {
        bent.mean_log_dbh += pairs[n].log_dbh / used->len;
        bent.least_log_dbh = fmin(bent.least_log_dbh, pairs[n].log_dbh);
        bent.most_log_dbh = fmax(bent.most_log_dbh, pairs[n].log_dbh);
    }
    for (int round = 0; round < ROUNDS; round++) refit(&bent, pairs, used->len, most_id);
    double measured_m = 0, estimated_m = 0;  // a mean of logarithms is too low
    for (guint n = 0; n < used->len; n++) {
        measured_m += pairs[n].height_m;
        estimated_m += fitted_m(&bent, pairs[n]);
    }
    bent.gain = measured_m / estimated_m;
    return bent;
}

// Each height is foretold by a fit that has not seen it. True if that does better than the table.
static bool check_fit(const GArray *pairs, int most_id, json_t *report) {
    double sums[2] = {0}, squares[2] = {0};
    for (int fold = 0; fold < FOLDS; fold++) {
        const fit bent = fit_to(pairs, fold, most_id);
        for (guint n = fold; n < pairs->len; n += FOLDS) {
            const pair tree = g_array_index(pairs, pair, n);
            for (int way = 0; way < 2; way++) {
                const double error_m = (way ? fitted_m(&bent, tree) : tree.curve_m) - tree.height_m;
                sums[way] += error_m / pairs->len;
                squares[way] += error_m * error_m / pairs->len;
            }
        }
        g_free(bent.offsets);
    }
    json_object_set_new(report, "height_check",
                        json_pack("{si so so so so sb}", "measured", (int)pairs->len, "table_rmse_m",
                                  bb_json_number(sqrt(squares[0]), 2), "table_bias_m",
                                  bb_json_number(sums[0], 2), "fitted_rmse_m",
                                  bb_json_number(sqrt(squares[1]), 2), "fitted_bias_m",
                                  bb_json_number(sums[1], 2), "fit_used", squares[1] < squares[0]));
    return squares[1] < squares[0];
}

void bb_fit_heights(bb_tree_list *trees, json_t *report) {
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(pair));
    int most_id = 0;
    for (const bb_tree *tree = trees->trees; tree < trees->trees + trees->count; tree++) {
        most_id = MAX(most_id, tree->species_id);
        if (!tree->species_id || tree->dbh_cm == 0 || tree->height_m < BB_BREAST_HEIGHT_M + 0.05f) continue;
        const pair measured = pair_of(tree);
        g_array_append_val(pairs, measured);
    }
    if (pairs->len < LEAST_MEASURED || !check_fit(pairs, most_id, report)) return;
    const fit bent = fit_to(pairs, -1, most_id);
    for (bb_tree *tree = trees->trees; tree < trees->trees + trees->count; tree++) {
        if (tree->height_m > 0 || tree->dbh_cm == 0) continue;
        tree->height_m = BB_BREAST_HEIGHT_M + (float)fmin(fitted_m(&bent, pair_of(tree)), 110);
        tree->estimated |= BB_ESTIMATED_HEIGHT;
    }
    g_free(bent.offsets);
}
