#include "capture/core/save.h"

#include "capture/core/recorder.h"
#include "format/store/digest.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Waking a worker costs about as much as hashing a few chunks. */
enum {
    MAX_WORKERS = 15,
    BATCH = 4,
    MEMOS = 1 << 16,
    CHUNKS_PER_WORKER = 8
};

struct job {
    const uint8_t *data;
    uint64_t size;
    const struct clc_bytes *pieces; /* in place of those two */
    size_t count;
    bool store;
    const struct specials *specials; /* set for digests */
    struct clc_chunk *chunks;
    atomic_size_t next;
    const char *_Atomic refusal;
    unsigned wanted, helping; /* under the pool's lock */
};

static PER_PROCESS struct {
    pthread_mutex_t lock;
    pthread_cond_t work, done;
    struct job *job;
    bool started;
} pool;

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
    return refusal ? refusal : failure(clc_writer_chunk(recorder_writer(), data, size, chunk));
}

static void work_on(struct job *job)
{
    size_t count = job->count;
    for (size_t first; !job->refusal && (first = atomic_fetch_add(&job->next, BATCH)) < count;) {
        for (size_t i = first; i < first + BATCH && i < count; i++) {
            const char *refusal = save_chunk(job, i);
            if (refusal)
                job->refusal = refusal;
        }
    }
}

static void *run_worker(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.job || !pool.job->wanted)
            pthread_cond_wait(&pool.work, &pool.lock);
        struct job *job = pool.job;
        job->wanted--;
        job->helping++;
        pthread_mutex_unlock(&pool.lock);
        work_on(job);
        pthread_mutex_lock(&pool.lock);
        job->wanted = 0;
        if (--job->helping == 0)
            pthread_cond_broadcast(&pool.done);
    }
    return unused;
}

static void start_workers(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 1;
    pool.started = true;

    for (int i = 0; i < count && i < MAX_WORKERS; i++)
        recorder_spawn("clc-save", run_worker, NULL);
}

/* A second caller works alone, as the cores are busy already. */
static void work_together(struct job *job)
{
    pthread_mutex_lock(&pool.lock);
    if (!pool.started)
        start_workers();
    if (!pool.job) {
        pool.job = job;
        pthread_cond_broadcast(&pool.work);
    }
    pthread_mutex_unlock(&pool.lock);
    work_on(job);
    pthread_mutex_lock(&pool.lock);
    if (pool.job == job)
        pool.job = NULL;
    while (job->helping)
        pthread_cond_wait(&pool.done, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

static const char *run(struct job *job)
{
    job->wanted = (unsigned)(job->count / CHUNKS_PER_WORKER);
    if (job->wanted)
        work_together(job);
    else
        work_on(job);
    return job->refusal;
}

const char *save_chunks(const void *data, uint64_t size, bool store, struct clc_chunk *chunks)
{
    return run(&(struct job){data, size, .count = clc_chunk_count(size), .store = store,
                             .chunks = chunks});
}

const char *save_pieces(const struct clc_bytes *pieces, size_t count, struct clc_chunk *chunks)
{
    return run(&(struct job){.pieces = pieces, .count = count, .store = true, .chunks = chunks});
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
