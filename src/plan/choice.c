#include "src/plan/choice.h"

#include <math.h>

static double added_by(const bb_offer *offers, int count, int fires, const bb_offer *offer) {
    double sum = 0;
    for (int fire = 0; fire < fires; fire++) {
        float had = 0;
        for (int n = 0; offer->saved[fire] > 0 && n < count; n++)
            if (offers[n].is_taken) had = fmaxf(offers[n].saved[fire], had);
        sum += offer->saved[fire] > 0 ? fmaxf(offer->saved[fire] - had, 0) : offer->saved[fire];
    }
    return sum;
}

int bb_best_offer(const bb_offer *offers, int count, int fires, double left, double *added) {
    int best = -1;
    for (int n = 0; n < count; n++) {
        if (offers[n].is_taken || !(offers[n].price <= left)) continue;
        const double sum = added_by(offers, count, fires, &offers[n]);
        if (sum > 0 && (best < 0 || sum * offers[best].price > *added * offers[n].price))
            best = n, *added = sum;
    }
    return best;
}
