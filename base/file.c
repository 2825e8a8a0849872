#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

bool clc_file_may_grow(uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

bool clc_write_at(int file, const void *data, size_t size, uint64_t offset)
{
    if (!clc_file_may_grow(offset + size))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(file, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool clc_read_at(int file, void *data, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0)
            errno = ENODATA;
        if (count <= 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

clc_status clc_file_open(int directory, const char *name, const char *shown, int *file,
                         uint64_t *size)
{
    /* O_NONBLOCK, or opening a named pipe would hang. */
    *file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (*file < 0 && errno == ENOENT)
        return clc_fail(CLC_NOT_FOUND, "%s is missing", shown);
    if (*file < 0 && errno == ELOOP)
        return clc_fail(CLC_DAMAGED, "%s is a symbolic link, which a capture never holds", shown);
    if (*file < 0)
        return clc_fail_errno("cannot open %s", shown);
    struct stat info;
    if (fstat(*file, &info) != 0 || !S_ISREG(info.st_mode)) {
        close(*file);
        *file = -1;
        return clc_fail(CLC_DAMAGED, "%s is not a regular file", shown);
    }
    *size = (uint64_t)info.st_size;
    return clc_ok();
}

clc_status clc_file_read(int directory, const char *name, const char *shown, uint64_t limit,
                         struct clc_buffer *out)
{
    int file;
    uint64_t size;
    CLC_TRY(clc_file_open(directory, name, shown, &file, &size));
    clc_status status = clc_ok();
    if (size > limit)
        status = clc_fail(CLC_UNSUPPORTED, "%s is larger than the limit of %llu bytes", shown,
                          (unsigned long long)limit);
    else if (!clc_buffer_room(out, size))
        status = clc_no_memory();
    else if (!clc_read_at(file, out->data + out->size, size, 0))
        status = clc_fail_errno("cannot read %s", shown);
    else
        out->size += size;
    close(file);
    return status;
}

bool clc_read_rest(int file, size_t limit, struct clc_buffer *out)
{
    char block[4096];
    ssize_t got = 0;
    while (out->size <= limit && !out->failed &&
           (got = TEMP_FAILURE_RETRY(read(file, block, sizeof block))) > 0)
        clc_buffer_append(out, block, (size_t)got);
    return got >= 0 && !out->failed;
}

static bool is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

bool clc_folder_holds(const char *path, const char *spared, bool *any)
{
    DIR *folder = opendir(path);
    *any = false;
    for (const struct dirent *entry; folder && !*any && (entry = readdir(folder));)
        *any = !is_dots(entry->d_name) && strcmp(entry->d_name, spared) != 0;
    return folder && closedir(folder) == 0;
}

clc_status clc_file_replace(int directory, const char *name, const void *data, size_t size)
{
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%d.part", name, (int)gettid());
    int file =
        openat(directory, draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (file < 0)
        return clc_fail_errno("cannot write %s", name);
    bool written = clc_write_at(file, data, size, 0);
    if (close(file) == 0 && written && renameat(directory, draft, directory, name) == 0)
        return clc_ok();
    clc_status status = clc_fail_errno("cannot write %s", name);
    unlinkat(directory, draft, 0);
    return status;
}

const char *clc_temporary_root(void)
{
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

clc_status clc_file_nameless(int *file)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/clcapture-XXXXXX", clc_temporary_root());
    *file = mkostemp(path, O_CLOEXEC);
    if (*file < 0)
        return clc_fail_errno("cannot make a temporary file in %s", clc_temporary_root());
    (void)unlink(path);
    return clc_ok();
}

/* Not nftw(), which allocates. */
static bool remove_within(int directory, const char *name, dev_t device, unsigned levels)
{
    if (unlinkat(directory, name, 0) == 0 || errno == ENOENT)
        return true;
    struct stat info;
    int folder = openat(directory, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    bool enter = folder >= 0 && levels && fstat(folder, &info) == 0 && info.st_dev == device;
    _Alignas(struct dirent64) char entries[1024];
    for (ssize_t size; enter && (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            if (!is_dots(entry->d_name))
                remove_within(folder, entry->d_name, device, levels - 1);
            at += entry->d_reclen;
        }
    }
    clc_file_close(folder);
    return folder >= 0 && unlinkat(directory, name, AT_REMOVEDIR) == 0;
}

bool clc_remove_tree(int directory, const char *name)
{
    struct stat info;
    if (fstatat(directory, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    return remove_within(directory, name, info.st_dev, 256);
}

void clc_file_close(int file)
{
    if (file >= 0)
        close(file);
}
