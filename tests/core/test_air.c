// The air against exact solutions and conservation laws.
#include "gpu/air/air.h"
#include "gpu/physics/elementary.h"
#include "tests/air_fields.h"
#include "tests/backend_under_test.h"

// Sets a field from a function of place. The offsets say where in a cell its values lie.
static void fill(const bb_air *air, float *field, double x_offset, double y_offset,
                 double (*value)(double x_m, double y_m, double z_m)) {
    const bb_air_mesh *mesh = &air->host_mesh;
    float *host = host_copy(air, field);
    for (int j = 0; j < mesh->layout.ny + (y_offset == 0); j++) {
        for (int k = 0; k < mesh->layout.nz; k++) {
            for (int i = 0; i < mesh->layout.nx + (x_offset == 0); i++) {
                host[bb_cell(&mesh->layout, i, j, k)] =
                    value((i + x_offset) * mesh->cell_m, (j + y_offset) * mesh->cell_m, mesh->centre_m[k]);
            }
        }
    }
    bb_array_upload(air->device, &mesh->layout, BB_FIELD, field, host);
}

static double divergence_norm(const bb_air *air) {
    const bb_layout *layout = &air->host_mesh.layout;
    float *const *flux = air->state.flow.flux_m_s;
    const float *x = host_copy(air, flux[BB_X]), *y = host_copy(air, flux[BB_Y]),
                *z = host_copy(air, flux[BB_Z]);
    double sum = 0;
    for (int j = 0; j < layout->ny; j++) {
        for (int k = 0; k < layout->nz; k++) {
            for (int c = bb_cell(layout, 0, j, k); c < bb_cell(layout, layout->nx, j, k); c++) {
                sum += pow(x[c + 1] - x[c] + y[c + layout->slab] - y[c] + z[c + layout->row] - z[c], 2);
            }
        }
    }
    return sqrt(sum);
}

static double ten_m_s(double x_m, double y_m, double z_m) {
    (void)x_m, (void)y_m, (void)z_m;
    return 10;
}

static void a_45_degree_hill_takes_at_most_10_iterations(int nx, int ny) {
    float *ground_m = make_hill(nx, ny, 25, 300, 1.0);
    bb_air air = make_air(&(bb_air_def){.mesh = {nx, ny, 25, ground_m, 5, 30, 1000}, .wind_m_s = {10, 0}});
    fill(&air, air.state.flow.velocity_m_s[BB_X], 0, 0.5, ten_m_s);
    bb_projection_start(
        &(bb_projection){&air.pressure, air.state.flow, air.state.expansion_per_s, 1, 0, 1, 0});
    const double before = divergence_norm(&air);
    CHECK(bb_air_project(&air, NULL) == BB_OK);
    const double after = divergence_norm(&air);
    printf("  %ld iterations left %.2g of the divergence\n", air.pressure_iterations, after / before);
    CHECK(after < 1e-3 * before);
    CHECK(air.pressure_iterations <= 10);
    bb_device_destroy(air.device);
    free(ground_m);
}

// Potential flow past a cylinder of radius a has the streamlines psi = U z (1 - a^2 / r^2). With one of them
// as the ground, the speed over the crest is U (1 + a^2 / z^2). This tests the mesh's metric terms.
static void the_wind_over_a_ridge_is_potential_flow(void) {
    enum { NX = 400, NY = 2 };
    const double radius_m = 100, streamline_m = 100, cell_m = 10;
    float ground_m[NX * NY];
    for (int c = 0; c < NX * NY; c++) {
        const double x_m = (c % NX + 0.5 - NX * 0.5) * cell_m;
        double z_m = 2 * radius_m;
        for (int n = 0; n < 200; n++)
            z_m = streamline_m + z_m * radius_m * radius_m / (x_m * x_m + z_m * z_m);
        ground_m[c] = z_m;
    }
    bb_air air = make_air(&(bb_air_def){.mesh = {NX, NY, cell_m, ground_m, 4, 60, 2000},
                                        .wind_m_s = {10, 0},
                                        .walled = true,
                                        .frictionless = true});
    CHECK(bb_air_start_wind(&air, NULL) == BB_OK);
    const bb_air_mesh *mesh = &air.host_mesh;
    const float *u = host_copy(&air, air.state.flow.velocity_m_s[BB_X]);
    for (int k = 0; k < 30; k += 5) {
        const double z_m = ground_m[NX / 2] + mesh->centre_m[k] * mesh->squeeze[NX / 2];
        CHECK_RELATIVE(u[bb_cell(&mesh->layout, NX / 2, 0, k)], 10 * (1 + pow(radius_m / z_m, 2)), 0.015);
    }
    bb_device_destroy(air.device);
}

// The Taylor-Green vortex in a box 100 m wide: a steady solution of Euler's equations.
static double vortex_u(double x_m, double y_m, double z_m) {
    (void)z_m;
    return sin(BB_PI * x_m / 100) * cos(BB_PI * y_m / 100);
}

static double vortex_v(double x_m, double y_m, double z_m) {
    return -vortex_u(y_m, x_m, z_m);
}

// The step is first order in time, so it shrinks with the square of the cell. The open top is far above.
static double vortex_error(int n) {
    const float cell_m = 100.0f / n;
    bb_air air = make_air(
        &(bb_air_def){.mesh = {n, n, cell_m, NULL, 100, 600, 600}, .walled = true, .frictionless = true});
    fill(&air, air.state.flow.velocity_m_s[BB_X], 0, 0.5, vortex_u);
    fill(&air, air.state.flow.velocity_m_s[BB_Y], 0.5, 0, vortex_v);
    CHECK(bb_air_project(&air, NULL) == BB_OK);
    const int steps = n * n / 8;
    for (int step = 0; step < steps; step++) CHECK(bb_air_advance(&air, 30.0f / steps, NULL) == BB_OK);
    const float *u = host_copy(&air, air.state.flow.velocity_m_s[BB_X]);
    double sum = 0;
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++) {
            sum += pow(
                u[bb_cell(&air.host_mesh.layout, i, j, 0)] - vortex_u(i * cell_m, (j + 0.5) * cell_m, 0), 2);
        }
    }
    bb_device_destroy(air.device);
    return sqrt(sum) / n;
}

static double puff(double x_m, double y_m, double z_m) {
    (void)z_m;
    return exp(-(pow(x_m - 70, 2) + pow(y_m - 80, 2)) / (2 * 15 * 15));
}

// A puff of smoke in a uniform wind keeps its shape. Here the step shrinks with the cell.
static double puff_error(int n) {
    const float cell_m = 200.0f / n;
    bb_air air = make_air(
        &(bb_air_def){.mesh = {n, n, cell_m, NULL, 10, 20, 20}, .wind_m_s = {6, 4}, .frictionless = true});
    CHECK(bb_air_start_wind(&air, NULL) == BB_OK);
    fill(&air, air.state.smoke_kg_m3, 0.5, 0.5, puff);
    air.heated = true;
    CHECK(bb_air_advance(&air, 10, NULL) == BB_OK);
    const float *smoke = host_copy(&air, air.state.smoke_kg_m3);
    double sum = 0;
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++) {
            sum += fabs(smoke[bb_cell(&air.host_mesh.layout, i, j, 0)] -
                        puff((i + 0.5) * cell_m - 60, (j + 0.5) * cell_m - 40, 0));
        }
    }
    bb_device_destroy(air.device);
    return sum / (n * n);
}

static void converges_at_second_order(double (*error)(int cells), int coarsest) {
    const double coarse = error(coarsest), middle = error(2 * coarsest), fine = error(4 * coarsest);
    printf("  errors %.3g, %.3g, %.3g: orders %.2f, %.2f\n", coarse, middle, fine, log2(coarse / middle),
           log2(middle / fine));
    CHECK(log2(coarse / middle) > 1.8);
    CHECK(log2(middle / fine) > 1.8);
}

static double burner_per_s(double x_m, double y_m, double z_m) {
    return hypot(x_m - 200, y_m - 250) < 30 && z_m < 15 ? 1e6 / 15 / BB_AIR_ENTHALPY_J_M3 : 0;  // 1 MW/m2
}

static void a_plume_on_a_hill_keeps_its_heat_and_smoke(void) {
    float *ground_m = make_hill(56, 50, 10, 60, 0.5);
    bb_air air = make_air(&(bb_air_def){.mesh = {56, 50, 10, ground_m, 5, 30, 900}, .wind_m_s = {3, 0}});
    CHECK(bb_air_start_wind(&air, NULL) == BB_OK);
    fill(&air, air.state.expansion_per_s, 0.5, 0.5, burner_per_s);
    fill(&air, air.state.smoke_source_kg_m3_s, 0.5, 0.5, burner_per_s);
    air.heated = true;
    for (int second = 0; second < 30; second++) CHECK(bb_air_advance(&air, 1, NULL) == BB_OK);
    const double released = 30 * air_integral(&air, air.state.expansion_per_s);
    printf("  the air holds %.4f of the heat\n", air_integral(&air, air.state.density_deficit) / released);
    CHECK_RELATIVE(air_integral(&air, air.state.density_deficit), released, 0.03);
    CHECK_RELATIVE(air_integral(&air, air.state.smoke_kg_m3), released, 0.03);
    const float *w = host_copy(&air, air.state.flow.velocity_m_s[BB_Z]);
    float updraft_m_s = 0;
    for (int i = 0; i < 56; i++)
        updraft_m_s = bb_max(w[bb_cell(&air.host_mesh.layout, i, 25, 12)], updraft_m_s);
    CHECK(updraft_m_s > 5);
    bb_device_destroy(air.device);
    free(ground_m);
}

static double forest_per_m(double x_m, double y_m, double z_m) {
    (void)x_m, (void)y_m;
    return z_m > 5 && z_m < 20 ? 0.7 : 0;
}

static void the_open_wind_keeps_its_speed_across_a_level_forest(void) {
    enum { N = 24 };
    float canopy_m[N * N];
    for (int c = 0; c < N * N; c++) canopy_m[c] = 17.5f;  // so that layer 5's centre is 10 m above it
    bb_air air = make_air(
        &(bb_air_def){.mesh = {N, N, 25, NULL, 5, 35, 500}, .canopy_m = canopy_m, .wind_m_s = {8, -6}});
    fill(&air, air.state.drag_area_per_m, 0.5, 0.5, forest_per_m);
    CHECK(bb_air_start_wind(&air, NULL) == BB_OK);
    CHECK(bb_air_advance(&air, 200, NULL) == BB_OK);
    const float *u = host_copy(&air, air.state.flow.velocity_m_s[BB_X]),
                *v = host_copy(&air, air.state.flow.velocity_m_s[BB_Y]);
    CHECK_RELATIVE(u[bb_cell(&air.host_mesh.layout, 20, 4, 5)], 8, 0.01);
    CHECK_RELATIVE(v[bb_cell(&air.host_mesh.layout, 20, 4, 5)], -6, 0.01);
    CHECK(u[bb_cell(&air.host_mesh.layout, 20, 4, 1)] < 0.3 * 8);
    bb_device_destroy(air.device);
}

// Left alone, the wind separates behind so steep a hill.
static void a_held_wind_stays_as_it_was_over_a_hill(bb_status (*advance)(bb_air *, float, bb_error *),
                                                    float each_s) {
    enum { N = 40 };
    float *ground_m = make_hill(N, N, 25, 200, 0.7), canopy_m[N * N];
    for (int c = 0; c < N * N; c++) canopy_m[c] = 17.5f;
    bb_air air = make_air(
        &(bb_air_def){.mesh = {N, N, 25, ground_m, 5, 35, 500}, .canopy_m = canopy_m, .wind_m_s = {8, -1}});
    fill(&air, air.state.drag_area_per_m, 0.5, 0.5, forest_per_m);
    CHECK(bb_air_start_wind(&air, NULL) == BB_OK);
    const float *before = host_copy(&air, air.state.flow.velocity_m_s[BB_X]);
    CHECK(bb_air_hold_flow(&air, NULL) == BB_OK);
    while (air.elapsed_s < 200) REQUIRE(advance(&air, each_s, NULL) == BB_OK);
    const float *after = host_copy(&air, air.state.flow.velocity_m_s[BB_X]);
    float drift_m_s = 0;
    for (int column = 0; column < N * N; column++) {
        const int c = bb_cell(&air.host_mesh.layout, column % N, column / N, 5);
        drift_m_s = bb_max(fabsf(after[c] - before[c]), drift_m_s);
    }
    printf("  it drifted by at most %.3f m/s\n", drift_m_s);
    CHECK(drift_m_s < 0.05 * 8);
    bb_device_destroy(air.device);
    free(ground_m);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    RUN(a_45_degree_hill_takes_at_most_10_iterations(64, 64));
    RUN(a_45_degree_hill_takes_at_most_10_iterations(77, 51));
    RUN(the_wind_over_a_ridge_is_potential_flow());
    RUN(converges_at_second_order(vortex_error, 16));
    RUN(converges_at_second_order(puff_error, 50));
    RUN(a_plume_on_a_hill_keeps_its_heat_and_smoke());
    RUN(the_open_wind_keeps_its_speed_across_a_level_forest());
    RUN(a_held_wind_stays_as_it_was_over_a_hill(bb_air_keep_pace, 1));
    RUN(a_held_wind_stays_as_it_was_over_a_hill(bb_air_advance, 1));
    RUN(a_held_wind_stays_as_it_was_over_a_hill(bb_air_advance, 0.25f));
    return check_summary();
}
