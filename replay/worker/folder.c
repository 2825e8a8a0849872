#include "replay/worker/folder.h"

#include "base/file.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *preferred;

void clc_folder_prefer(const char *path)
{
    preferred = path;
}

clc_status clc_folder_create(struct clc_arena *arena, const char **path)
{
    if (preferred && *preferred == '/' && mkdir(preferred, 0700) == 0) {
        *path = preferred;
        return clc_ok();
    }
    const char *parent = clc_temporary_root();
    char resolved[PATH_MAX];
    if (!realpath(parent, resolved))
        return clc_fail_errno("cannot make a temporary folder in %s", parent);
    char *name = clc_arena_printf(arena, "%s/clreplay-XXXXXX", resolved);
    if (!name)
        return clc_no_memory();
    if (!mkdtemp(name))
        return clc_fail_errno("cannot make a temporary folder in %s", parent);
    *path = name;
    return clc_ok();
}

bool clc_folder_name_is_safe(const char *name)
{
    if (*name == '/' || !*name)
        return false;
    for (const char *part = name; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0)
            return false;
        part += length;
    }
    return true;
}

clc_status clc_folder_write(const char *path, const char *name, struct clc_bytes data)
{
    char full[PATH_MAX];
    if (!clc_folder_name_is_safe(name) ||
        snprintf(full, sizeof full, "%s/%s", path, name) >= (int)sizeof full)
        return clc_fail(CLC_INVALID, "'%s' cannot name a file in a temporary folder", name);
    for (char *slash = strchr(full + strlen(path) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(full, 0700);
        *slash = '/';
    }
    FILE *file = fopen(full, "wxe");
    if (!file)
        return clc_fail_errno("cannot create %s", full);
    bool written = data.size == 0 || fwrite(data.data, 1, data.size, file) == data.size;
    if (fclose(file) != 0 || !written)
        return clc_fail_errno("cannot write %s", full);
    return clc_ok();
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    (void)remove(path);
    return 0;
}

void clc_folder_remove(const char *path)
{
    if (path)
        (void)nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
