#include "db/sites.h"
#include "src/plan/treatment.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/shape.h"

static bb_status warn_of_marks(bb_db *db, const char *name, const bb_plan_shape *shape, json_t *report,
                               bb_error *err) {
    int64_t marks = 0;
    const bb_status status = bb_db_count_marks(db, name, &marks, err);
    if (marks > shape->marks->len) {
        bb_report_warn(report,
                       "Of the trees that plan '%s' marks, %d are not in this state: they died, or were "
                       "stored after it was grown.",
                       name, (int)marks - (int)shape->marks->len);
    }
    return status;
}

bb_status bb_plan_shape_age(bb_db *db, const char *name, int years, bb_plan_shape *shape, json_t *report,
                            bb_error *err) {
    bb_regrowth regrowth = {0};
    bb_status status = shape->lacks_marks ? BB_OK : warn_of_marks(db, name, shape, report, err);
    if (years > 0 && shape->cuts->len) {
        bb_report_warn(report,
                       "The gaps of the single trees that plan '%s' cuts never close here, so it fades too "
                       "slowly. 'grow --plan' lets their neighbours fill them.",
                       name);
    }
    if (status == BB_OK && years > 0) status = bb_db_read_regrowth(db, &regrowth, err);
    bool has_regrown = false;
    for (int n = 0; n < regrowth.count; n++)
        has_regrown |= regrowth.stages[n].after == BB_AFTER_CLEAR && regrowth.stages[n].from_year <= years;
    if (has_regrown && !OGR_G_IsEmpty(shape->cleared)) {
        bb_plan_zone zone = {shape->cleared, bb_no_prescription()};
        zone.prescription.clear = true;
        g_array_append_val(shape->zones, zone);
        shape->cleared = OGR_G_CreateGeometry(wkbMultiPolygon);
        OGR_G_Empty(shape->cleared_lines);
        for (guint n = 0; n < shape->parts->len; n++) {
            bb_plan_part *part = &g_array_index(shape->parts, bb_plan_part, n);
            part->is_barrier = false;
            for (guint i = 0; i < shape->works->len; i++)
                part->is_barrier |=
                    g_array_index(shape->works, bb_plan_work, i).feature_id == part->feature_id;
        }
    }
    for (guint n = 0; n < shape->zones->len; n++)
        g_array_index(shape->zones, bb_plan_zone, n).prescription.age_years = years;
    return status;
}
