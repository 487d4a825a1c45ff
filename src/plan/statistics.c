#include "src/plan/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "backburn/internal/numbers.h"

// The 97.5th percentile of Student's t: from its table, then by Fisher's series, which is within 0.1% there.
static double student_quantile(int freedom) {
    static const double first[] = {12.706, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    if (freedom < 10) return first[freedom];
    const double z = 1.959964, n = freedom;
    return z + (z * z * z + z) / (4 * n) + (5 * pow(z, 5) + 16 * z * z * z + 3 * z) / (96 * n * n);
}

// Undoes Hall's (1992) transformation, which takes the skew out of a Studentised mean.
static double unskew(double quantile, double skew_of_mean) {
    const double a = skew_of_mean / 3, plain = quantile - skew_of_mean / 6;
    return fabs(a) < 1e-9 ? plain : (cbrt(1 + 3 * a * plain) - 1) / a;
}

// Hall's end is taken where it is the further. Where it is the nearer, it counts only as far as the changes
// agree in sign: with gains and losses mixed, a sample's skew is often chance.
static double reach(double by_hall, double by_student, double agreement) {
    return by_hall >= by_student ? by_hall : by_student + agreement * (by_hall - by_student);
}

// Most fires never meet a plan and a few change greatly, so Student's interval is too short on one side.
bb_interval bb_paired_interval(const double *differences, int count) {
    bb_interval interval = {0, NAN, NAN, 0};
    for (int n = 0; n < count; n++) {
        interval.mean += differences[n];
        interval.changed += differences[n] != 0;
    }
    interval.mean /= count;
    if (count < 2) return interval;
    double squares = 0, cubes = 0, sizes = 0;
    for (int n = 0; n < count; n++) {
        const double deviation = differences[n] - interval.mean;
        sizes += fabs(differences[n]);
        squares += deviation * deviation;
        cubes += deviation * deviation * deviation;
    }
    interval.low = interval.high = interval.mean;
    if (squares == 0) return interval;
    const double error = sqrt(squares / (count - 1) / count), skew_of_mean = cubes / pow(squares, 1.5);
    const double of_all = student_quantile(count - 1), of_changed = student_quantile(interval.changed - 1);
    const double agreement = interval.changed < 5 ? 0 : pow(interval.mean * count / sizes, 2);
    interval.low -= error * reach(unskew(of_all, skew_of_mean), of_changed, agreement);
    interval.high += error * reach(-unskew(-of_all, skew_of_mean), of_changed, agreement);
    return interval;
}

double bb_percentile(double *values, int count, double percent) {
    if (count == 0) return NAN;
    qsort(values, count, sizeof *values, bb_compare_doubles);
    const double place = percent / 100 * (count - 1);
    const int below = (int)place;
    return below + 1 < count ? values[below] + (place - below) * (values[below + 1] - values[below])
                             : values[below];
}
