#include "db/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK "lock"

// It follows no link, and leaves the lock for last, so that the next program can finish the job.
static void remove_tree(const char *path) {  // NOLINT(misc-no-recursion)
    if (remove(path) == 0 || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) return;
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        if (!g_str_equal(name, LOCK)) remove_tree(entry);
    }
    g_autofree char *lock = g_build_filename(path, LOCK, NULL);
    remove(lock);
    rmdir(path);
}

// -1 if a living program holds it.
static int take_lock(const char *workspace) {
    g_autofree char *path = g_build_filename(workspace, LOCK, NULL);
    const int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
    close(lock);
    return -1;
}

static void remove_abandoned(const char *parent, const char *prefix) {
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, prefix)) continue;
        bb_workspace found = {g_build_filename(parent, name, NULL), -1};
        struct stat facts;
        if (lstat(found.path, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid())
            found.lock = take_lock(found.path);
        if (found.lock >= 0) bb_workspace_close(&found);
        g_free(found.path);
    }
}

bool bb_workspace_make(const char *parent, bb_workspace *workspace) {
    // On a shared disk, another machine's locks may not be seen, so its workspaces are left alone.
    g_autofree char *prefix = g_strdup_printf(".backburn-partial-%08x-", g_str_hash(g_get_host_name()));
    g_autofree char *path = g_strconcat(parent, "/", prefix, "XXXXXX", NULL);
    // Nobody removes while another makes, since a workspace is not locked from its first moment.
    const int turn = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(turn, LOCK_EX | LOCK_NB) == 0) remove_abandoned(parent, prefix);
    for (int tries = 0; flock(turn, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK && tries < 300; tries++)
        g_usleep(10000);
    const bool is_made = g_mkdtemp(path) != NULL;
    const int cause = errno;
    if (is_made) *workspace = (bb_workspace){g_strdup(path), take_lock(path)};
    if (turn >= 0) close(turn);
    errno = cause;
    return is_made;
}

void bb_workspace_close(bb_workspace *workspace) {
    if (!workspace->path) return;
    g_autofree char *set_aside = g_build_filename(workspace->path, BB_SET_ASIDE, NULL);
    // Closed first, since a network disk does not remove a folder that holds an open file.
    if (workspace->lock >= 0) close(workspace->lock);
    if (!g_file_test(set_aside, G_FILE_TEST_EXISTS)) remove_tree(workspace->path);
    g_clear_pointer(&workspace->path, g_free);
}
