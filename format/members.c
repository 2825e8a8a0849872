#include "format/members.h"

#include "base/file.h"
#include "format/manifest/manifest.h"
#include "format/run/roster.h"
#include "format/stream/layout.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_STREAM STREAM_PREFIX "0"
#define OWN_NAMES                                                                                  \
    "@(" CLC_MANIFEST_FILE "?(.+([0-9]).part)|" STREAM_PREFIX "+([0-9])|" MISSED_FILE              \
    "|.clcapture-+([a-z])|.starting-*)"

static const char *join(const char *folder, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ? path : "";
}

bool clc_capture_owns(const char *capture, const char *name)
{
    if (strcmp(name, CLC_RESULTS_FILE) != 0)
        return fnmatch(OWN_NAMES, name, FNM_EXTMATCH) == 0;
    char path[PATH_MAX], start[sizeof CLC_RESULTS_HEADING - 1];
    int file = open(join(capture, name, path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ours = file >= 0 && clc_read_at(file, start, sizeof start, 0) &&
                memcmp(start, CLC_RESULTS_HEADING, sizeof start) == 0;
    clc_file_close(file);
    return ours;
}

bool clc_is_member_of_capture(const char *path)
{
    char folder[PATH_MAX], records[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (clc_capture_owns(folder, slash + 1) &&
            (access(join(folder, FIRST_STREAM "/" RECORDS_FILE, records), F_OK) == 0 ||
             clc_manifest_marks_capture(folder)))
            return true;
    }
    return false;
}

mode_t clc_capture_private_bits(const char *capture)
{
    static const char *const way[] = {".", FIRST_STREAM, FIRST_STREAM "/" PACK_FILE};
    mode_t bits = 0;
    for (size_t i = 0; i < CLC_COUNT(way); i++) {
        char path[PATH_MAX];
        struct stat file;
        if (stat(join(capture, way[i], path), &file) == 0)
            bits |= (file.st_mode & S_IRGRP ? 0 : S_IRWXG) | (file.st_mode & S_IROTH ? 0 : S_IRWXO);
    }
    return bits;
}

clc_status clc_capture_clear(const char *capture, const char *kept)
{
    char path[PATH_MAX];
    DIR *folder = opendir(capture);
    bool cleared = folder != NULL;
    for (const struct dirent *entry; cleared && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (clc_capture_owns(capture, name) &&
            (kept ? access(join(kept, name, path), F_OK) : strcmp(name, CLC_ROSTER_FILE)) != 0)
            cleared = clc_remove_tree(dirfd(folder), name);
    }
    clc_status status =
        cleared ? clc_ok() : clc_fail_errno("cannot replace the earlier capture %s", capture);
    if (folder)
        closedir(folder);
    return status;
}
