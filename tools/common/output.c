#include "tools/common/output.h"

#include "base/file.h"
#include "format/manifest/manifest.h"
#include "format/members.h"
#include "tools/common/guard.h"
#include "tools/common/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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
    CLC_TRY(clc_guard_check(path));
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
        fchmod(fileno(output->file), existing.st_mode & 0777 & ~clc_guard_private_bits());
    return clc_ok();
}

clc_status clc_output_directory(struct clc_output *output, const char *path)
{
    struct stat existing;
    output->directory = true;
    output->merge = stat(path, &existing) == 0;
    if (output->merge && !S_ISDIR(existing.st_mode))
        return clc_fail(CLC_INVALID, "'%s' is a file; name a directory", path);
    CLC_TRY(clc_guard_check(path));
    void *shared = mmap(NULL, sizeof *output->unfinished, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return clc_no_memory();
    output->unfinished = shared;
    return create_temporary(output, path);
}

static int is_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

clc_status clc_output_new_directory(struct clc_output *output, const char *path)
{
    bool occupied;
    clc_temporary_sweep(path);
    (void)clc_folder_holds(path, "", &occupied);
    if (occupied)
        return clc_fail(CLC_INVALID, "'%s' is not empty; remove it or choose another path", path);
    return clc_output_directory(output, path);
}

clc_status clc_output_capture(struct clc_output *output, const char *path)
{
    char manifest[PATH_MAX];
    snprintf(manifest, sizeof manifest, "%s/" CLC_MANIFEST_FILE, path);
    if (access(manifest, F_OK) == 0 && !clc_manifest_marks_capture(path))
        return clc_fail(CLC_INVALID, "'%s' is not a capture's, and would be replaced", manifest);
    CLC_TRY(clc_guard_check_operands(path));
    output->capture = true;
    return clc_output_directory(output, path);
}

clc_status clc_output_member(struct clc_output *output, const struct clc_output *directory,
                             const char *name)
{
    output->unfinished = directory->unfinished;
    ++*output->unfinished;
    if (asprintf(&output->path, "%s/%s", directory->path, name) < 0) {
        output->path = NULL;
        return clc_no_memory();
    }
    if (directory->merge)
        CLC_TRY(clc_guard_check(output->path));
    char inside[PATH_MAX];
    snprintf(inside, sizeof inside, "%s/%s", directory->temporary, name);
    output->file = fopen(inside, "we");
    return output->file ? clc_ok() : clc_fail_errno("cannot write '%s'", output->path);
}

/* Whether `visit` succeeds for each entry of the directory `from`, given that name in both. */
static bool for_each_entry(const char *from, const char *to,
                           bool (*visit)(const char *from, const char *to))
{
    struct dirent **entries = NULL;
    int count = scandir(from, &entries, is_entry, NULL);
    bool going = count >= 0;
    for (int i = 0; i < count; i++) {
        char source[PATH_MAX], target[PATH_MAX];
        snprintf(source, sizeof source, "%s/%s", from, entries[i]->d_name);
        snprintf(target, sizeof target, "%s/%s", to, entries[i]->d_name);
        going = going && visit(source, target);
        free(entries[i]);
    }
    free(entries);
    return going;
}

/* An empty directory equals a missing one, since version control keeps none. */
static bool is_found_in(const char *from, const char *to)
{
    struct stat one, other;
    if (stat(from, &one) != 0)
        return false;
    if (S_ISDIR(one.st_mode))
        return for_each_entry(from, to, is_found_in);
    int files[] = {open(from, O_RDONLY | O_CLOEXEC), open(to, O_RDONLY | O_CLOEXEC)};
    bool equal = files[1] >= 0 && fstat(files[1], &other) == 0 && one.st_size == other.st_size;
    static char pieces[2][1 << 16];
    for (uint64_t at = 0, size; equal && (size = (uint64_t)one.st_size - at); at += size) {
        size = size < sizeof *pieces ? size : sizeof *pieces;
        equal = clc_read_at(files[0], pieces[0], size, at) &&
                clc_read_at(files[1], pieces[1], size, at) && !memcmp(pieces[0], pieces[1], size);
    }
    clc_file_close(files[0]);
    clc_file_close(files[1]);
    return equal;
}

bool clc_output_unchanged(const struct clc_output *output)
{
    return output->merge && is_found_in(output->temporary, output->path);
}

/* A stream's directory steps aside for the new one, to be removed with the temporary. */
static bool move_entry(const char *from, const char *to)
{
    char aside[PATH_MAX + 8];
    snprintf(aside, sizeof aside, "%s.old", from);
    return rename(from, to) == 0 ||
           ((errno == ENOTEMPTY || errno == EEXIST) &&
            (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) == 0 ||
             (rename(to, aside) == 0 && rename(from, to) == 0)));
}

static bool move_into_place(const struct clc_output *output)
{
    if (!output->merge)
        return rename(output->temporary, output->path) == 0;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool merged = for_each_entry(output->temporary, output->path, move_entry);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return merged;
}

static bool close_file(struct clc_output *output)
{
    FILE *file = output->file;
    output->file = NULL;
    if (!file)
        return true;
    bool written = fflush(file) == 0 && !ferror(file);
    if (written && (output->temporary || output->unfinished))
        clc_guard_mark(fileno(file));
    return (file == stdout || fclose(file) == 0) && written;
}

static clc_status clear_for_capture(const struct clc_output *output)
{
    char old[PATH_MAX], new[PATH_MAX];
    snprintf(old, sizeof old, "%s/" CLC_RESULTS_FILE, output->path);
    snprintf(new, sizeof new, "%s/" CLC_RESULTS_FILE, output->temporary);
    if (access(old, F_OK) == 0 && access(new, F_OK) == 0 &&
        !clc_capture_owns(output->path, CLC_RESULTS_FILE))
        return clc_fail(CLC_INVALID, "'%s' is not a golden's, and would be replaced; move it", old);
    return clc_capture_clear(output->path, output->temporary);
}

clc_status clc_output_commit(struct clc_output *output)
{
    if (output->directory && *output->unfinished)
        return clc_fail(CLC_SYSTEM, "cannot write all of '%s', so it is left as it was",
                        output->path);
    if (output->capture && output->merge)
        CLC_TRY(clear_for_capture(output));
    if (!close_file(output) || (output->temporary && !move_into_place(output)))
        return clc_fail_errno("cannot write '%s'", output->path);
    if (!output->directory && output->unfinished)
        --*output->unfinished;
    return clc_ok();
}

void clc_output_close(struct clc_output *output)
{
    close_file(output);
    clc_temporary_remove(output->temporary);
    if (output->directory && output->unfinished)
        munmap(output->unfinished, sizeof *output->unfinished);
    free(output->path);
    *output = (struct clc_output){0};
}

clc_status clc_output_member_bytes(const struct clc_output *directory, const char *name,
                                   const void *data, size_t size)
{
    struct clc_output output = {0};
    clc_status status =
        directory ? clc_output_member(&output, directory, name) : clc_output_file(&output, name);
    if (!clc_failed(status)) {
        if (size)
            fwrite(data, 1, size, output.file);
        status = clc_output_commit(&output);
    }
    clc_output_close(&output);
    return status;
}

clc_status clc_output_bytes(const char *path, const void *data, size_t size)
{
    return clc_output_member_bytes(NULL, path, data, size);
}
