// Gives each target its cases. One whose name starts with `bad` must be refused, and any other accepted.
#include "tests/check.h"
#include "tests/fuzz/fuzz.h"

static void replay(const char *cases, const fuzz_target *target) {
    g_autofree char *folder = g_build_filename(cases, target->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
        gsize size;
        REQUIRE(g_file_get_contents(path, &bytes, &size, NULL));
        printf("%s/%s\n", target->name, name);
        fflush(stdout);
        CHECK(target->run(bytes, size) == !g_str_has_prefix(name, "bad"));
    }
    CHECK(count > 0);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    fuzz_path("");
    for (const fuzz_target *target = fuzz_targets; target->name; target++) replay(argv[1], target);
    return check_summary();
}
