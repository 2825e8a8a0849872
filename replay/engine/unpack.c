/* Unpacks chunks on several cores: one is far slower than the bus to a GPU. */
#include "replay/engine/resident.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_THREADS = 8,
    CHUNKS_PER_THREAD = 8
};

struct unpacking {
    const struct clc_reader *reader;
    const struct clc_chunk *chunks;
    size_t size;
    uint8_t *data;
    atomic_size_t next;
    atomic_bool failed;
};

static bool repeats(const struct unpacking *work, size_t index)
{
    return index > 0 && clc_chunk_size(work->size, index) == CLC_CHUNK_SIZE &&
           clc_hash_equal(work->chunks[index].hash, work->chunks[index - 1].hash);
}

static clc_status unpack_rest(struct unpacking *work)
{
    for (size_t i; (i = work->next++) < clc_chunk_count(work->size);)
        if (!repeats(work, i))
            CLC_TRY(clc_reader_chunk(work->reader, &work->chunks[i], clc_chunk_size(work->size, i),
                                     work->data + i * CLC_CHUNK_SIZE));
    return clc_ok();
}

static void *help(void *work)
{
    if (clc_failed(unpack_rest(work)))
        ((struct unpacking *)work)->failed = true;
    return NULL;
}

clc_status clc_unpack_chunks(const struct clc_reader *reader, const struct clc_chunk *chunks,
                             size_t size, uint8_t *data)
{
    struct unpacking work = {reader, chunks, size, .data = data};
    size_t count = clc_chunk_count(size), distinct = 0, started = 0;
    for (size_t i = 0; i < count; i++)
        distinct += !repeats(&work, i);
    cpu_set_t cores;
    size_t wanted = MIN(distinct / CHUNKS_PER_THREAD, MAX_THREADS);
    if (wanted > 1 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        wanted = MIN(wanted, (size_t)CPU_COUNT(&cores));
    pthread_t helpers[MAX_THREADS];
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, help, &work) == 0)
        started++;
    help(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
    /* A failure's message belongs to its thread. */
    work.next = 0;
    if (work.failed)
        CLC_TRY(unpack_rest(&work));
    for (size_t i = 0; i < count; i++)
        if (repeats(&work, i))
            memcpy(data + i * CLC_CHUNK_SIZE, data + (i - 1) * CLC_CHUNK_SIZE, CLC_CHUNK_SIZE);
    return clc_ok();
}
