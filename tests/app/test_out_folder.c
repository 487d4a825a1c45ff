// A folder of results whose record then fails, and the workspaces beside it.
#include <glib/gstdio.h>

#include "src/workflow/common/out_folder.h"
#include "tests/check.h"

static bool holds(const char *path, const char *wanted) {
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(text, wanted);
}

static void put(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    REQUIRE(g_file_set_contents(path, text, -1, NULL));
}

static void publish(const char *text, bool keeps) {
    g_auto(bb_out_folder) folder = {0};
    REQUIRE(bb_out_folder_begin("out", &folder, NULL) == BB_OK);
    put(folder.draft, "result", text);
    CHECK(bb_out_folder_check("other", NULL) == BB_OK);  // which must leave a living workspace alone
    CHECK(bb_out_folder_publish(&folder, NULL) == BB_OK && holds("out/result", text));
    if (keeps) bb_out_folder_keep(&folder);
}

static void results_that_are_not_kept_are_taken_back(void) {
    publish("first", false);
    CHECK(!g_file_test("out", G_FILE_TEST_EXISTS));
    publish("second", true);
    publish("third", false);
    CHECK(holds("out/result", "second"));
}

static void what_was_set_aside_is_never_removed(void) {
    bb_workspace workspace;
    REQUIRE(bb_workspace_make(".", &workspace));
    put(workspace.path, BB_SET_ASIDE, "the only copy");
    g_autofree char *aside = g_build_filename(workspace.path, BB_SET_ASIDE, NULL);
    bb_workspace_close(&workspace);
    publish("later", true);
    CHECK(holds(aside, "the only copy"));
}

int main(void) {
    bb_workspace root;
    REQUIRE(bb_workspace_make(g_get_tmp_dir(), &root) && g_chdir(root.path) == 0);
    RUN(results_that_are_not_kept_are_taken_back());
    RUN(what_was_set_aside_is_never_removed());
    bb_workspace_close(&root);
    return check_summary();
}
