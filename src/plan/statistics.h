// What a sample of fires says about all the fires that might have been drawn.
#ifndef BACKBURN_PLAN_STATISTICS_H
#define BACKBURN_PLAN_STATISTICS_H

typedef struct {
    double mean, low, high;  // the ends of the 95% interval; NAN for a single fire
    int changed;             // the differences that are not zero
} bb_interval;

// For the mean of paired differences.
bb_interval bb_paired_interval(const double *differences, int count);

// Between the sorted values, as spreadsheets have it. It sorts them. NAN if there are none.
double bb_percentile(double *values, int count, double percent);

#endif
