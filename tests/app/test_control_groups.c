// The memory limit of a control group, in both of the kernel's layouts.
#include <glib.h>
#include <math.h>

#include "db/workspace.h"
#include "src/sim/memory.h"
#include "tests/check.h"

static bb_workspace root;

static void put(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(root.path, name, NULL), *folder = g_path_get_dirname(path);
    REQUIRE(g_mkdir_with_parents(folder, 0700) == 0 && g_file_set_contents(path, text, -1, NULL));
}

static double limit_of(const char *groups) {
    put("groups", groups);
    g_autofree char *path = g_build_filename(root.path, "groups", NULL);
    return bb_control_group_bytes(path, root.path);
}

static void the_least_limit_up_to_the_root_holds(void) {
    put("job/step/memory.max", "max\n");
    CHECK(limit_of("0::/job/step\n") == INFINITY);
    put("job/memory.max", "2147483648\n");
    CHECK(limit_of("0::/job/step\n") == 2147483648.0);
    put("memory/memory.limit_in_bytes", "1000000\n");
    CHECK(limit_of("5:cpu:/job\n4:memory:/docker/unseen\n0::/\n") == 1e6);
}

int main(void) {
    REQUIRE(bb_workspace_make(g_get_tmp_dir(), &root));
    RUN(the_least_limit_up_to_the_root_holds());
    bb_workspace_close(&root);
    return check_summary();
}
