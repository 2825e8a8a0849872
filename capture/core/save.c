#include "capture/core/save.h"

#include "capture/core/recorder.h"
#include "capture/core/workers.h"
#include "format/store/digest.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

/* Waking a worker costs about as much as hashing a few chunks. */
enum {
    BATCH = 4,
    MEMOS = 1 << 16,
    CHUNKS_PER_WORKER = 8,
    BYTES_PER_STORER = 2 * CLC_CHUNK_SIZE, /* what a ring holds has changed, and is mostly new */
    BACKLOG = 2 << 20,     /* so much at once means that the device is ahead of us */
    SPREAD_SIZE = 16 << 20 /* less is not worth a newer format */
};

struct job {
    const uint8_t *data;
    uint64_t size;
    const struct clc_bytes *pieces; /* in place of those two */
    size_t count;
    bool store;
    bool hurries;                    /* only for pieces */
    const struct specials *specials; /* set for digests */
    struct clc_chunk *chunks;
    atomic_size_t next;
    const char *_Atomic refusal;
};

static const char *failure(clc_status status)
{
    recorder_fail(status);
    return clc_failed(status) ? recorder_memory_refusal(0) : NULL;
}

struct memo {
    struct clc_hash hash;
    uint64_t inf;
    struct clc_chunk chunk;
};

/* The host hashes many times faster than it digests, so it remembers digests by their hashes. */
static struct clc_chunk digest_chunk(const uint8_t *data, size_t size,
                                     const struct specials *specials)
{
    static PER_PROCESS pthread_mutex_t lock;
    static struct memo *memos;
    struct memo wanted = {clc_hash_bytes(data, size), .inf = specials->inf};
    size_t place = wanted.hash.low % MEMOS;
    pthread_mutex_lock(&lock);
    memos = memos ? memos : calloc(MEMOS, sizeof *memos);
    struct memo known = memos ? memos[place] : (struct memo){0};
    pthread_mutex_unlock(&lock);
    if (clc_hash_equal(known.hash, wanted.hash) && known.inf == wanted.inf)
        return known.chunk;
    wanted.chunk = (struct clc_chunk){clc_digest_chunk(data, size, &CLC_FORMAT_KEY),
                                      specials_count(specials, data, size).word};
    /* Another thread may be writing to the app's memory. */
    bool is_steady = clc_hash_equal(clc_hash_bytes(data, size), wanted.hash);
    pthread_mutex_lock(&lock);
    if (memos && is_steady)
        memos[place] = wanted;
    pthread_mutex_unlock(&lock);
    return wanted.chunk;
}

static const char *save_chunk(struct job *job, size_t index)
{
    const uint8_t *data =
        job->pieces ? job->pieces[index].data : job->data + index * CLC_CHUNK_SIZE;
    size_t size = job->pieces ? job->pieces[index].size : clc_chunk_size(job->size, index);
    struct clc_chunk *chunk = &job->chunks[index];
    *chunk = job->specials ? digest_chunk(data, size, job->specials)
                           : (struct clc_chunk){clc_hash_bytes(data, size), 0};
    if (!job->store)
        return NULL;
    const char *refusal = recorder_memory_refusal(size);
    if (refusal)
        return refusal;
    return failure(job->hurries ? clc_writer_steady_chunk(recorder_writer(), data, size, chunk)
                                : clc_writer_chunk(recorder_writer(), data, size, chunk));
}

static void work_on(void *argument)
{
    struct job *job = argument;
    size_t count = job->count, step = job->pieces ? 1 : BATCH;
    for (size_t first; !job->refusal && (first = atomic_fetch_add(&job->next, step)) < count;) {
        for (size_t i = first; i < first + step && i < count; i++) {
            const char *refusal = save_chunk(job, i);
            if (refusal)
                job->refusal = refusal;
        }
    }
}

static PER_PROCESS atomic_bool is_format_new;

void save_in_new_format(void)
{
    is_format_new = true;
}

static void spread_for(uint64_t size)
{
    static PER_PROCESS atomic_bool is_spread;
    if (size >= SPREAD_SIZE && !atomic_exchange(&is_spread, true))
        recorder_spread(workers_width());
}

static const char *run(struct job *job)
{
    if (job->store && is_format_new)
        spread_for(clc_writer_size(recorder_writer()) + job->size);
    workers_run(&(struct errand){work_on, job, job->count / CHUNKS_PER_WORKER, false});
    return job->refusal;
}

const char *save_chunks(const void *data, uint64_t size, bool store, struct clc_chunk *chunks)
{
    return run(&(struct job){data, size, .count = clc_chunk_count(size), .store = store,
                             .chunks = chunks});
}

const char *save_pieces(const struct clc_bytes *pieces, size_t count, struct clc_chunk *chunks)
{
    static PER_PROCESS _Atomic uint64_t stored;
    struct job job = {.pieces = pieces, .count = count, .store = true, .chunks = chunks};
    uint64_t bytes = 0, start = clc_writer_size(recorder_writer());
    for (size_t i = 0; i < count; i++)
        bytes += pieces[i].size;
    job.hurries = bytes >= BACKLOG;
    workers_run(&(struct errand){work_on, &job, bytes / BYTES_PER_STORER, true});
    uint64_t end = clc_writer_size(recorder_writer());
    stored += end - MIN(start, end);
    spread_for(stored);
    return job.refusal;
}

const char *save_tree(const struct clc_chunk *chunks, uint64_t size, bool store,
                      struct clc_content *content)
{
    return failure(clc_writer_tree(store ? recorder_writer() : NULL, chunks, size, content));
}

const char *save_content(const void *data, uint64_t size, bool store, struct clc_content *content)
{
    *content = (struct clc_content){0};
    struct clc_chunk *chunks = malloc((clc_chunk_count(size) + 1) * sizeof *chunks);
    if (!chunks)
        return failure(clc_no_memory());
    const char *refusal = save_chunks(data, size, store, chunks);
    if (!refusal)
        refusal = save_tree(chunks, size, store, content);
    free(chunks);
    return refusal;
}

void save_digests(const void *data, uint64_t size, const struct specials *specials,
                  struct clc_chunk *chunks)
{
    run(&(struct job){data, size, .count = clc_chunk_count(size), .specials = specials,
                      .chunks = chunks});
}

void save_lease(struct clc_lease *lease)
{
    clc_writer_lease(recorder_writer(), lease);
}

void save_end_lease(struct clc_lease *lease)
{
    recorder_fail(clc_writer_end_lease(recorder_writer(), lease));
}

void save_hold(struct clc_content *place, struct clc_content content)
{
    place->size = content.size;
    clc_writer_hold(recorder_writer(), &place->root, content.root);
}
