#include "tools/common/output.h"

#include "tools/common/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Follows links, so that the output replaces what a link points to and not the link. */
static clc_status set_path(struct clc_output *output, const char *path)
{
    output->path = realpath(path, NULL);
    if (!output->path)
        output->path = strdup(path);
    return output->path ? clc_ok() : clc_no_memory();
}

static clc_status create_temporary(struct clc_output *output, const char *path)
{
    CLC_TRY(set_path(output, path));
    char *copy = strdup(output->path);
    if (!copy)
        return clc_no_memory();
    output->temporary =
        clc_temporary_create(output->merge ? copy : dirname(copy), output->directory);
    free(copy);
    if (!output->temporary && errno == ENOENT)
        return clc_fail(CLC_SYSTEM, "cannot write '%s': its parent directory does not exist", path);
    return output->temporary ? clc_ok() : clc_fail_errno("cannot write '%s'", path);
}

clc_status clc_output_file(struct clc_output *output, const char *path)
{
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output->file = stdout;
        return set_path(output, "/dev/stdout");
    }
    if (exists ? S_ISDIR(existing.st_mode) : *path && path[strlen(path) - 1] == '/')
        return clc_fail(CLC_INVALID, "'%s' is a directory; name a file", path);
    if (exists && access(path, W_OK) != 0)
        return clc_fail_errno("cannot write '%s'", path);
    if (exists && !S_ISREG(existing.st_mode))
        CLC_TRY(set_path(output, path));
    else
        CLC_TRY(create_temporary(output, path));
    output->file = fopen(output->temporary ? output->temporary : path, "we");
    if (!output->file)
        return clc_fail_errno("cannot write '%s'", path);
    if (exists && output->temporary)
        fchmod(fileno(output->file), existing.st_mode & 0777);
    return clc_ok();
}

clc_status clc_output_directory(struct clc_output *output, const char *path)
{
    struct stat existing;
    output->directory = true;
    output->merge = stat(path, &existing) == 0;
    if (output->merge && !S_ISDIR(existing.st_mode))
        return clc_fail(CLC_INVALID, "'%s' is a file; name a directory", path);
    return create_temporary(output, path);
}

static int is_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

clc_status clc_output_new_directory(struct clc_output *output, const char *path)
{
    bool occupied = false;
    DIR *folder = opendir(path);
    if (folder) {
        for (const struct dirent *entry; !occupied && (entry = readdir(folder));)
            occupied = is_entry(entry);
        closedir(folder);
    }
    if (occupied)
        return clc_fail(CLC_INVALID, "'%s' is not empty; remove it or choose another path", path);
    return clc_output_directory(output, path);
}

clc_status clc_output_member(struct clc_output *output, const struct clc_output *directory,
                             const char *name)
{
    char *inside;
    if (asprintf(&inside, "%s/%s", directory->temporary, name) < 0)
        return clc_no_memory();
    output->file = fopen(inside, "we");
    free(inside);
    if (!output->file)
        return clc_fail_errno("cannot write '%s/%s'", directory->path, name);
    if (asprintf(&output->path, "%s/%s", directory->path, name) >= 0)
        return clc_ok();
    output->path = NULL;
    return clc_no_memory();
}

/* Moves the entries of the directory `from` into the directory `to`. Sets errno on failure. */
static bool merge(int from_parent, const char *from, int to_parent, const char *to)
{
    int source = openat(from_parent, from, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int target = openat(to_parent, to, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct dirent **entries = NULL;
    int count = source < 0 || target < 0 ? -1 : scandirat(source, ".", &entries, is_entry, NULL);
    bool merged = count >= 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (merged && renameat(source, name, target, name) != 0)
            merged = (errno == ENOTEMPTY || errno == EEXIST) && merge(source, name, target, name);
        free(entries[i]);
    }
    free(entries);
    if (source >= 0)
        close(source);
    if (target >= 0)
        close(target);
    return merged;
}

static bool move_into_place(const struct clc_output *output)
{
    if (!output->merge)
        return rename(output->temporary, output->path) == 0;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool merged = merge(AT_FDCWD, output->temporary, AT_FDCWD, output->path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return merged;
}

static bool close_file(struct clc_output *output)
{
    FILE *file = output->file;
    output->file = NULL;
    if (!file)
        return true;
    bool written = !ferror(file);
    return (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

clc_status clc_output_commit(struct clc_output *output)
{
    if (!close_file(output) || (output->temporary && !move_into_place(output)))
        return clc_fail_errno("cannot write '%s'", output->path);
    return clc_ok();
}

void clc_output_close(struct clc_output *output)
{
    close_file(output);
    clc_temporary_remove(output->temporary);
    free(output->path);
    *output = (struct clc_output){0};
}

clc_status clc_output_bytes(const char *path, const void *data, size_t size)
{
    struct clc_output output = {0};
    clc_status status = clc_output_file(&output, path);
    if (!clc_failed(status)) {
        if (size)
            fwrite(data, 1, size, output.file);
        status = clc_output_commit(&output);
    }
    clc_output_close(&output);
    return status;
}
