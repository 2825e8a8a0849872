#include "base/file.h"
#include "format/record/reference.h"
#include "format/stream/layout.h"
#include "format/stream/live.h"
#include "format/stream/seal.h"
#include "format/stream/writer_state.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

clc_status writer_map_live(struct clc_writer *writer, uint64_t offset, size_t size,
                           uint8_t **memory)
{
    int file = guarded_descriptor(&writer->live);
    if (file < 0 || !clc_file_may_grow(offset + size))
        return clc_fail_errno("cannot write %s", writer->live.path);
    do
        errno = posix_fallocate(file, (off_t)offset, (off_t)size);
    while (errno == EINTR);
    void *mapped = errno
                       ? MAP_FAILED
                       : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    if (mapped == MAP_FAILED)
        return clc_fail_errno("cannot write %s", writer->live.path);
    /* A child that kept the mapping would keep the lock that says this process is running. */
    madvise(mapped, size, MADV_DONTFORK);
    *memory = mapped;
    return clc_ok();
}

static clc_status fill_draft(int draft)
{
    uint8_t head[LIVE_HEAD_SIZE] = LIVE_MAGIC;
    wire_store64(head + LIVE_COMMITTED, live_checked_word(0));
    wire_store64(head + LIVE_SLOT_COUNT, live_checked_word(0));
    if (mkdirat(draft, TEXTS_DIRECTORY, 0777) != 0)
        return clc_fail_errno("cannot create " TEXTS_DIRECTORY);
    CLC_TRY(clc_file_replace(draft, LIVE_FILE, head, sizeof head));
    CLC_TRY(clc_file_replace(draft, PACK_FILE, PACK_MAGIC, PACK_MAGIC_SIZE));
    return clc_file_replace(draft, RECORDS_FILE, "", 0);
}

/* With no `file`, it opens the pack. */
static clc_status open_file(struct clc_writer *writer, const char *directory, const char *name,
                            int flags, struct guarded_file *file)
{
    const char *path = clc_arena_printf(&writer->names, "%s/%s", directory, name);
    if (!path)
        return clc_no_memory();
    return file ? guarded_open(file, path, flags) : pack_writer_open(&writer->pack, path);
}

/* rename() refuses a directory that has files, so it hands each number to one process. */
static clc_status claim_number(struct clc_writer *writer, const char *draft, char stream[PATH_MAX])
{
    for (; writer->number < MAX_STREAMS; writer->number++) {
        snprintf(stream, PATH_MAX, "%s/" STREAM_DIRECTORY, writer->capture, writer->number);
        if (rename(draft, stream) == 0)
            return clc_ok();
        if (errno != ENOTEMPTY && errno != EEXIST)
            return clc_fail_errno("cannot create %s", stream);
    }
    return clc_fail(CLC_UNSUPPORTED, "a capture holds at most %d processes", MAX_STREAMS);
}

/* The stream is made under another name, so that it appears with all its files, and locked. */
static clc_status create_stream(struct clc_writer *writer, char stream[PATH_MAX])
{
    char *path = clc_arena_printf(&writer->names, "%s/.starting-XXXXXX", writer->capture);
    struct stat capture;
    if (!path || stat(writer->capture, &capture) != 0 || !mkdtemp(path))
        return clc_fail_errno("cannot write in %s", writer->capture);
    if (capture.st_uid == geteuid())
        chmod(path, capture.st_mode & 07777);
    int draft = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    clc_status status = draft < 0 ? clc_fail_errno("cannot open %s", path) : fill_draft(draft);
    if (clc_failed(status))
        goto cleanup;
    CLC_TRY_CLEANUP(open_file(writer, path, LIVE_FILE, O_RDWR, &writer->live));
    flock(guarded_descriptor(&writer->live), LOCK_EX);
    CLC_TRY_CLEANUP(writer_map_live(writer, 0, LIVE_HEAD_SIZE, &writer->live_head));
    status = claim_number(writer, path, stream);
cleanup:
    if (clc_failed(status))
        clc_remove_tree(AT_FDCWD, path);
    clc_file_close(draft);
    return status;
}

static clc_status start(struct clc_writer *writer, const char *capture)
{
    char stream[PATH_MAX];
    if (!realpath(capture, stream))
        return clc_fail_errno("cannot write in %s", capture);
    writer->capture = clc_arena_copy(&writer->names, stream, strlen(stream));
    if (!writer->capture)
        return clc_no_memory();
    CLC_TRY(create_stream(writer, stream));
    char *live;
    if (asprintf(&live, "%s/" LIVE_FILE, stream) < 0)
        return clc_no_memory();
    free(writer->live.path);
    writer->live.path = live;
    CLC_TRY(open_file(writer, stream, RECORDS_FILE, O_WRONLY, &writer->records));
    CLC_TRY(open_file(writer, stream, PACK_FILE, O_RDWR, NULL));
    return open_file(writer, stream, TEXTS_DIRECTORY, O_RDONLY | O_DIRECTORY, &writer->texts);
}

static void release_files(struct clc_writer *writer)
{
    for (struct clc_log *log = writer->spare_logs, *next; log; log = next) {
        next = log->next_spare;
        munmap(log->slot.memory, LIVE_SLOT_SIZE);
        free(log);
    }
    if (writer->live_head)
        munmap(writer->live_head, LIVE_HEAD_SIZE);
    guarded_close(&writer->records);
    guarded_close(&writer->live);
    guarded_close(&writer->texts);
    pack_writer_close(&writer->pack);
    clc_dictionary_free(&writer->text_uses);
}

clc_status clc_writer_open(const char *capture, struct clc_writer **writer)
{
    *writer = calloc(1, sizeof **writer);
    if (!*writer)
        return clc_no_memory();
    pthread_mutex_init(&(*writer)->lock, NULL);
    (*writer)->version = 1;
    clc_status status = start(*writer, capture);
    if (clc_failed(status)) {
        release_files(*writer);
        clc_arena_free(&(*writer)->names);
        free(*writer);
        *writer = NULL;
    }
    return status;
}

clc_status clc_writer_close(struct clc_writer *writer)
{
    if (!writer)
        return clc_ok();
    release_files(writer);
    clc_status status = clc_seal(writer->capture, writer->number);
    clc_arena_free(&writer->names);
    free(writer);
    return status;
}

void clc_writer_abandon(struct clc_writer *writer)
{
    guarded_abandon(&writer->records);
    guarded_abandon(&writer->live);
    guarded_abandon(&writer->texts);
    for (size_t i = 0; i < PACK_FILES; i++)
        guarded_abandon(&writer->pack.files[i].guarded);
}

uint64_t clc_writer_size(const struct clc_writer *writer)
{
    return atomic_load(&writer->records_size) + atomic_load(&writer->pack.size);
}

void clc_writer_mark_incomplete(struct clc_writer *writer, const char *why)
{
    if (atomic_flag_test_and_set(&writer->marked))
        return;
    memcpy(writer->live_head + LIVE_FAILURE, why, strnlen(why, LIVE_FAILURE_SIZE - 1));
    live_publish(writer->live_head + LIVE_FAILURE_CHECK, live_failure_check(writer->live_head));
}

clc_status clc_writer_text(struct clc_writer *writer, const void *data, size_t size,
                           struct clc_text *text)
{
    *text = (struct clc_text){0};
    if (!size)
        return clc_ok();
    if (size > CLC_MAX_TEXT_SIZE)
        return clc_fail(CLC_UNSUPPORTED, "a capture holds no source text above 256 MiB");
    struct clc_text named = {size, clc_hash_bytes(data, size)};
    char name[TEXT_NAME_SIZE];
    layout_text_name(&named, name);
    int directory = guarded_descriptor(&writer->texts);
    if (directory < 0)
        return clc_fail_errno("cannot write in %s", writer->texts.path);
    CLC_TRY(writer_hold_text(writer, &named));
    if (faccessat(directory, name, F_OK, 0) != 0)
        CLC_TRY(clc_file_replace(directory, name, data, size));
    *text = named;
    return clc_ok();
}

clc_status clc_writer_content(struct clc_writer *writer, const void *data, uint64_t size,
                              struct clc_content *content)
{
    struct clc_lease lease = {0};
    clc_writer_lease(writer, &lease);
    clc_status status = pack_put_content(&writer->pack, NULL, data, size, content);
    clc_writer_hold(writer, &(struct clc_chunk){0}, content->root);
    clc_status ended = clc_writer_end_lease(writer, &lease);
    return clc_failed(status) ? status : ended;
}

struct pack_reader clc_writer_pack(struct clc_writer *writer)
{
    struct guarded_file *first = &writer->pack.files[0].guarded;
    return (struct pack_reader){guarded_descriptor(first), AT_FDCWD, first->path, first->path,
                                false};
}

clc_status clc_writer_chunk(struct clc_writer *writer, const void *data, size_t size,
                            struct clc_chunk *chunk)
{
    return pack_put_chunk(&writer->pack, data, size, chunk);
}

clc_status clc_writer_steady_chunk(struct clc_writer *writer, const void *data, size_t size,
                                   struct clc_chunk *chunk)
{
    return pack_put_steady_chunk(&writer->pack, data, size, chunk);
}

clc_status clc_writer_tree(struct clc_writer *writer, const struct clc_chunk *chunks, uint64_t size,
                           struct clc_content *content)
{
    return pack_put_content(writer ? &writer->pack : NULL, chunks, NULL, size, content);
}
