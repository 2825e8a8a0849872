/* A stream with a window stays small, and holds its last launches at every moment. */
#include "format/stream/reader.h"
#include "format/stream/writer_state.h"
#include "format/verify.h"
#include "tests/unit/support.h"

#include <stdlib.h>

enum {
    KEPT = 6,
    ALLOCATIONS = 5,
    MAX_SIZE = 3 * CLC_CHUNK_SIZE,
    LAUNCHES = 1500,
    FILES = 4,
    KERNEL = 1
};

/* So that the first log's slot becomes a block now and then. */
static char filler[512];

struct memory {
    uint64_t id, size;
    struct clc_chunk held;
    uint8_t bytes[MAX_SIZE];
};

struct run {
    struct clc_writer *writer;
    struct clc_log *logs[2]; /* the second is seldom used, so its slot grows old */
    uint64_t seed, time, ids;
    bool starts_aside; /* launches and their inputs go to the second */
    struct memory memory[ALLOCATIONS];
};

static void put(struct run *run, enum clc_kind kind, const void *record)
{
    bool is_start = kind == CLC_RECORD_LAUNCH || kind == CLC_RECORD_INPUTS;
    struct clc_log *log =
        run->logs[random_next(&run->seed) % 64 == 0 || (is_start && run->starts_aside)];
    assert_ok(clc_log_record(log, kind, ++run->time, record));
}

static void renew(struct run *run, struct memory *memory)
{
    if (memory->id)
        put(run, CLC_RECORD_FREE, &(struct clc_free){memory->id});
    memory->id = ++run->ids;
    memory->size = 1 + (random_next(&run->seed) % MAX_SIZE >> random_next(&run->seed) % 8);
    random_fill(&run->seed, memory->bytes, memory->size);
    clc_writer_hold(run->writer, &memory->held, (struct clc_chunk){0});
    put(run, CLC_RECORD_ALLOCATION, &(struct clc_allocation){memory->id, .size = memory->size});
}

static void store(struct run *run, struct memory *memory)
{
    struct clc_chunk chunks[MAX_SIZE / CLC_CHUNK_SIZE];
    struct clc_content content;
    struct clc_lease lease = {0};
    clc_writer_lease(run->writer, &lease);
    for (size_t i = 0; i < clc_chunk_count(memory->size); i++) {
        const uint8_t *bytes = memory->bytes + i * CLC_CHUNK_SIZE;
        chunks[i].hash = clc_hash_bytes(bytes, clc_chunk_size(memory->size, i));
        assert_ok(
            clc_writer_chunk(run->writer, bytes, clc_chunk_size(memory->size, i), &chunks[i]));
    }
    assert_ok(clc_writer_tree(run->writer, chunks, memory->size, &content));
    clc_writer_hold(run->writer, &memory->held, content.root);
    assert_ok(clc_writer_end_lease(run->writer, &lease));
}

static void put_version(struct run *run, enum clc_kind kind, uint64_t id,
                        const struct memory *memory)
{
    struct clc_version version = {memory->id, .content = {memory->size, memory->held}};
    put(run, kind, &(struct clc_snapshot){id, &version, .version_count = 1});
}

/* Its input is the version that was stored last, however long ago. */
static void launch(struct run *run, uint64_t id)
{
    struct memory *memory = &run->memory[__builtin_ctzll(random_next(&run->seed) | 1 << 8) / 2];
    if (!memory->id || random_next(&run->seed) % 8 == 0) {
        renew(run, memory);
        store(run, memory);
    }
    put(run, CLC_RECORD_LAUNCH,
        &(struct clc_launch){id, id, KERNEL, .indirect = &memory->id, .indirect_count = 1,
                             .saved = true});
    put_version(run, CLC_RECORD_INPUTS, id, memory);
    memory->bytes[random_next(&run->seed) % memory->size]++;
    store(run, memory);
    put_version(run, CLC_RECORD_OUTPUTS, id, memory);
    put(run, CLC_RECORD_OVERHEAD, &(struct clc_overhead){id, .what = filler});
}

static void check(const char *capture, uint64_t launches)
{
    struct clc_reader *reader;
    struct clc_verification verification = {0};
    assert_ok(clc_reader_open(capture, 0, &reader));
    assert_ok(clc_verify(reader, &verification));
    const struct clc_stream_info *info = clc_reader_info(reader);
    assert_int_equal(verification.problems, 0);
    assert_true(verification.chunks > 0);
    assert_int_equal(info->launches, KEPT);
    assert_int_equal(info->window.first_launch, launches - KEPT);
    assert_int_equal(clc_reader_count(reader, CLC_RECORD_OUTPUTS), KEPT);
    assert_in_range(info->pack_bytes, 0, 3 << 20);
    clc_reader_close(reader);
}

static void the_last_launches_are_whole_at_every_moment(void **state)
{
    struct run *run = calloc(1, sizeof *run);
    assert_non_null(run);
    memset(filler, 'x', sizeof filler - 1);
    run->seed = run->ids = KERNEL;
    assert_ok(clc_writer_open(*state, &run->writer));
    clc_writer_keep_window(run->writer);
    for (uint32_t i = 0; i < CLC_COUNT(run->logs); i++)
        assert_ok(clc_log_open(run->writer, i, &run->logs[i]));
    put(run, CLC_RECORD_PROCESS, &(struct clc_process){0});
    put(run, CLC_RECORD_WINDOW, &(struct clc_window){.launches = KEPT});
    put(run, CLC_RECORD_KERNEL, &(struct clc_kernel){KERNEL, .name = "k"});
    for (uint64_t id = 0; id < LAUNCHES; id++) {
        if (id == KEPT)
            pack_spread(&run->writer->pack, FILES);
        /* As if other threads were storing. */
        uint64_t desk = random_next(&run->seed) % FILES;
        for (size_t i = 0; i < FILES; i++)
            run->writer->pack.desks[i].is_taken = i != desk;
        run->starts_aside = id % 10 == 0;
        launch(run, id);
        if (id % 37 == 36)
            check(*state, id + 1);
    }
    for (size_t i = 0; i < CLC_COUNT(run->logs); i++)
        assert_ok(clc_log_close(run->logs[i]));
    assert_true(run->writer->pack.files[FILES - 1].end > PACK_MAGIC_SIZE);
    assert_ok(clc_writer_close(run->writer));
    check(*state, LAUNCHES);
    free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(the_last_launches_are_whole_at_every_moment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
