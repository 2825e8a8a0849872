#include "base/guarded.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Out of the way of the low numbers that an app expects open() to give it. */
enum {
    HIGH_DESCRIPTOR = 700
};

static int open_high(const char *path, int flags)
{
    int low = open(path, flags | O_CLOEXEC | O_NOFOLLOW);
    int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (high < 0)
        return low;
    close(low);
    return high;
}

static bool is_ours(const struct guarded_file *file, int descriptor)
{
    struct stat info;
    return fstat(descriptor, &info) == 0 && info.st_dev == file->device &&
           info.st_ino == file->inode;
}

clc_status guarded_open(struct guarded_file *file, const char *path, int flags)
{
    struct stat info;
    int descriptor = open_high(path, flags);
    if (descriptor < 0 || fstat(descriptor, &info) != 0 || !(file->path = strdup(path))) {
        clc_status status = clc_fail_errno("cannot open %s", path);
        clc_file_close(descriptor);
        return status;
    }
    file->flags = flags;
    file->device = info.st_dev;
    file->inode = info.st_ino;
    atomic_init(&file->descriptor, descriptor);
    return clc_ok();
}

int guarded_descriptor(struct guarded_file *file)
{
    int known = atomic_load(&file->descriptor);
    if (is_ours(file, known))
        return known;
    int fresh = open_high(file->path, file->flags);
    if (fresh >= 0 && !is_ours(file, fresh)) {
        close(fresh);
        errno = ESTALE;
        return -1;
    }
    if (fresh < 0 || atomic_compare_exchange_strong(&file->descriptor, &known, fresh))
        return fresh;
    if (known != fresh)
        close(fresh);
    return known;
}

int guarded_descriptor_aside(const struct guarded_file *file)
{
    int known = atomic_load(&file->descriptor);
    return known >= HIGH_DESCRIPTOR && is_ours(file, known) ? known : -1;
}

clc_status guarded_write(struct guarded_file *file, const void *data, size_t size, uint64_t offset)
{
    int descriptor = guarded_descriptor(file);
    if (descriptor < 0 || !clc_write_at(descriptor, data, size, offset))
        return clc_fail_errno("cannot write %s", file->path);
    return clc_ok();
}

clc_status guarded_follow(struct guarded_file *file)
{
    struct guarded_file next;
    CLC_TRY(guarded_open(&next, file->path, file->flags));
    guarded_close(file);
    *file = next;
    return clc_ok();
}

void guarded_abandon(struct guarded_file *file)
{
    int descriptor = file->path ? atomic_exchange(&file->descriptor, -1) : -1;
    if (descriptor >= 0 && is_ours(file, descriptor))
        close(descriptor);
}

void guarded_close(struct guarded_file *file)
{
    guarded_abandon(file);
    free(file->path);
    file->path = NULL;
}
