#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for renameat2
#include "src/workflow/common/out_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backburn/internal/fail.h"

#define FILE_LIST ".backburn-files"

static bb_status cannot_write(const bb_out_folder *folder, bb_error *err) {
    return bb_fail(err, BB_IO_ERROR, "--out %s cannot be written: %s; choose another folder", folder->name,
                   g_strerror(errno));
}

// Adds what a folder holds, as paths from `root`. A file or a link holds nothing.
static bool add_entries(GPtrArray *names, const char *root, const char *folder) {
    g_autofree char *path = g_build_filename(root, folder, NULL);
    struct stat found;
    if (lstat(path, &found) != 0) return false;
    if (!S_ISDIR(found.st_mode)) return true;
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_ptr_array_add(names, g_build_filename(folder, name, NULL));
    return entries != NULL;
}

// Its files and folders, and then theirs. It goes no deeper, since backburn does not.
static bool list_two_levels(GPtrArray *names, const char *root) {
    bool listed = add_entries(names, root, "");
    for (guint i = 0, count = names->len; i < count; i++) listed &= add_entries(names, root, names->pdata[i]);
    return listed;
}

// What QGIS, GDAL, SQLite and file managers leave beside files that they only looked at.
static bool is_litter(const char *name, const char *const *written) {
    static const char *const suffixes[] = {".aux.xml", ".ovr", "-wal", "-shm"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (!g_str_has_suffix(name, suffixes[i])) continue;
        g_autofree char *stem = g_strndup(name, strlen(name) - strlen(suffixes[i]));
        return g_strv_contains(written, stem);
    }
    g_autofree char *file = g_path_get_basename(name);
    return g_strv_contains((const char *[]){FILE_LIST, ".DS_Store", "Thumbs.db", NULL}, file);
}

static bb_status check_contents(const bb_out_folder *folder, bb_error *err) {
    g_autofree char *list_path = g_build_filename(folder->path, FILE_LIST, NULL);
    g_autofree char *list = NULL;
    g_auto(GStrv) lines = g_strsplit(g_file_get_contents(list_path, &list, NULL, NULL) ? list : "", "\n", -1);
    const char *const *written = (const char *const *)lines;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!add_entries(names, folder->path, "")) return cannot_write(folder, err);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_strv_contains(written, name) || is_litter(name, written)) {
            if (!add_entries(names, folder->path, name)) return cannot_write(folder, err);
            continue;
        }
        return bb_fail(err, BB_BAD_INPUT,
                       "--out %s holds %s, which backburn did not write and will not replace; name a new or "
                       "empty folder%s",
                       folder->name, name, list ? ", or move that out of it" : "");
    }
    return BB_OK;
}

static bb_status check_replaceable(const bb_out_folder *folder, bb_error *err) {
    struct stat target, parent, current;
    if (lstat(folder->path, &target) != 0) return errno == ENOENT ? BB_OK : cannot_write(folder, err);
    if (!S_ISDIR(target.st_mode))
        return bb_fail(err, BB_BAD_INPUT, "--out %s exists and is not a folder; name a new or empty folder",
                       folder->name);
    g_autofree char *parent_path = g_path_get_dirname(folder->path);
    const bool is_mount = stat(parent_path, &parent) == 0 && parent.st_dev != target.st_dev;
    const bool is_current =
        stat(".", &current) == 0 && current.st_dev == target.st_dev && current.st_ino == target.st_ino;
    if (is_mount || is_current) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "--out %s is %s, which cannot be replaced as a whole; name a folder inside it, such as %s/fire",
            folder->name, is_current ? "the current folder" : "the top of a disk", folder->name);
    }
    return access(folder->path, W_OK) == 0 ? check_contents(folder, err) : cannot_write(folder, err);
}

// Absolute, with the links followed in as much of it as exists.
static char *resolve(const char *name) {
    g_autofree char *existing = g_strdup(name);
    g_autoptr(GString) rest = g_string_new(NULL);
    char real[PATH_MAX];
    while (!realpath(existing, real)) {
        g_autofree char *longer = g_steal_pointer(&existing);
        existing = g_path_get_dirname(longer);
        if (strcmp(existing, longer) == 0) return g_strdup(name);
        g_autofree char *last = g_path_get_basename(longer);
        if (g_str_has_suffix(longer, "/")) continue;  // only the slash was taken off
        g_string_prepend(g_string_prepend_c(rest, '/'), last);
    }
    return g_canonicalize_filename(rest->str, real);
}

static char *nearest_existing_parent(const char *path) {
    char *parent = g_path_get_dirname(path);
    for (char *slash;
         !g_file_test(parent, G_FILE_TEST_EXISTS) && (slash = strrchr(parent, '/')) && slash != parent;)
        *slash = '\0';
    return parent;
}

bb_status bb_out_folder_begin(const char *name, bb_out_folder *folder, bb_error *err) {
    *folder = (bb_out_folder){.name = name, .path = resolve(name)};
    const bb_status status = check_replaceable(folder, err);
    if (status != BB_OK) return status;
    g_autofree char *parent = nearest_existing_parent(folder->path);
    if (!bb_workspace_make(parent, &folder->workspace)) return cannot_write(folder, err);
    folder->draft = g_build_filename(folder->workspace.path, "draft", NULL);
    return mkdir(folder->draft, 0777) == 0 ? BB_OK : cannot_write(folder, err);
}

bb_status bb_out_folder_check(const char *name, bb_error *err) {
    g_auto(bb_out_folder) trial = {0};
    return bb_out_folder_begin(name, &trial, err);
}

// Lists the draft's files, and waits until they are on the disk.
static bool seal_draft(const bb_out_folder *folder) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!list_two_levels(names, folder->draft)) return false;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder->draft, name, NULL);
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0) return false;
        const bool synced = fsync(file) == 0;
        if (close(file) != 0 || !synced) return false;
        g_string_append_printf(list, "%s\n", name);
    }
    g_autofree char *list_path = g_build_filename(folder->draft, FILE_LIST, NULL);
    return g_file_set_contents_full(list_path, list->str, -1, G_FILE_SET_CONTENTS_DURABLE, 0666, NULL);
}

// Swaps the draft and the folder, either of which may be absent.
static bool swap(const bb_out_folder *folder) {
    const char *draft = folder->draft, *path = folder->path;
    if (access(draft, F_OK) != 0) return rename(path, draft) == 0;
    if (access(path, F_OK) != 0) return rename(draft, path) == 0;
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_EXCHANGE) == 0) return true;

    // Network disks cannot do it in one step.
    g_autofree char *aside = g_build_filename(folder->workspace.path, BB_SET_ASIDE, NULL);
    if (rename(path, aside) != 0) return false;
    const bool is_swapped = rename(draft, path) == 0;
    const int cause = errno;
    rename(aside, is_swapped ? draft : path);
    errno = cause;
    return is_swapped;
}

bb_status bb_out_folder_publish(bb_out_folder *folder, bb_error *err) {
    if (!seal_draft(folder)) return cannot_write(folder, err);
    const bb_status status = check_replaceable(folder, err);  // again, since time has passed
    if (status != BB_OK) return status;
    struct stat before;
    if (stat(folder->path, &before) == 0)
        chmod(folder->draft, before.st_mode);  // a private folder stays private

    g_autofree char *parent = g_path_get_dirname(folder->path);
    folder->published = g_mkdir_with_parents(parent, 0777) == 0 && swap(folder);
    return folder->published ? BB_OK : cannot_write(folder, err);
}

void bb_out_folder_keep(bb_out_folder *folder) {
    folder->published = false;
}

void bb_out_folder_close(bb_out_folder *folder) {
    if (folder->published) swap(folder);
    bb_workspace_close(&folder->workspace);
    g_free(folder->path);
    g_free(folder->draft);
    *folder = (bb_out_folder){0};
}
