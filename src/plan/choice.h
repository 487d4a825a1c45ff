// Choosing among candidates by what each saved in the same fires.
#ifndef BACKBURN_PLAN_CHOICE_H
#define BACKBURN_PLAN_CHOICE_H

#include <stdbool.h>

typedef struct {
    const float *saved;  // by fire
    double price;
    bool is_taken;
} bb_offer;

// The offer that fits `left` and adds the most for its price; -1 if none adds anything. Two breaks that stop
// one fire do not save it twice, so in each fire an offer adds only what it saves over the best of those
// taken. `added` gets the sum of that.
int bb_best_offer(const bb_offer *offers, int count, int fires, double left, double *added);

#endif
