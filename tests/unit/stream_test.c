/* A stream of several threads reads the same while it is written and once it is sealed. */
#include "format/stream/log_place.h"
#include "format/stream/reader.h"
#include "format/stream/writer.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 40,
    CALLS = 70000,
    LONG_CALL = 7,
    LARGE_EVERY = 20000,
    LARGE_SIZE = 200000
};

static struct clc_parameter parameters[] = {{"in", "cl_uint", false}, {"out", "cl_uint", true}};
static const struct clc_function function = {1, "f", "cl_error", "", parameters, 2};

static uint32_t thread_of(uint64_t call)
{
    return (uint32_t)(random_next(&call) % THREADS);
}

/* Every third call comes the long way, and the others in place where the log allows it. */
static bool write_in_place(struct clc_log *log, enum clc_kind kind, uint64_t time, uint64_t call,
                           int64_t detail, const struct clc_buffer *values)
{
    uint8_t *place = clc_log_place(log, kind);
    if (!place || call % 3 == 0 || values->size > CLC_LOG_PLACE_SIZE)
        return false;
    memcpy(place, values->data, values->size);
    assert_ok(clc_log_placed(log, kind, time, call, detail, values->size));
    return true;
}

static void write_return(struct clc_log *log, uint64_t time, uint64_t call,
                         struct clc_buffer *values)
{
    clc_buffer_clear(values);
    clc_put_unsigned(values, call * 3);
    if (!write_in_place(log, CLC_RECORD_RETURN, time, call, -(int64_t)(call % 70), values))
        assert_ok(clc_log_return(log, time, call, -(int64_t)(call % 70), clc_buffer_bytes(values)));
}

/* One call returns only after all the others, and the last one never does. Odd calls launch. */
static void write_calls(struct clc_log **logs)
{
    static char large[LARGE_SIZE];
    struct clc_buffer values = {0};
    assert_ok(clc_log_record(logs[0], CLC_RECORD_FUNCTION, 1, &function));
    for (uint64_t call = 0; call < CALLS; call++) {
        struct clc_log *log = logs[thread_of(call)];
        clc_buffer_clear(&values);
        clc_put_bytes(&values, large, call % LARGE_EVERY ? call % 9 : LARGE_SIZE);
        if (!write_in_place(log, CLC_RECORD_ENTRY, 10 + call * 10, call, 1, &values))
            assert_ok(clc_log_entry(log, 10 + call * 10, call, 1, clc_buffer_bytes(&values)));
        if (call % 2)
            assert_ok(clc_log_record(log, CLC_RECORD_LAUNCH, 0,
                                     &(struct clc_launch){.id = call, .call = call}));
        if (call != LONG_CALL && call != CALLS - 1)
            write_return(log, 15 + call * 10, call, &values);
    }
    write_return(logs[thread_of(LONG_CALL)], UINT32_MAX, LONG_CALL, &values);
    clc_buffer_free(&values);
}

static void check_calls(struct clc_reader *reader)
{
    struct clc_cursor *cursor;
    struct clc_record record;
    uint64_t next = 0;
    assert_ok(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_ENTRY), &cursor));
    for (; clc_cursor_next(cursor, &record); next++) {
        const struct clc_call *call = record.data;
        assert_int_equal(call->id, next);
        assert_int_equal(call->thread, thread_of(next));
        assert_int_equal(call->arguments[0].bytes.size, next % LARGE_EVERY ? next % 9 : LARGE_SIZE);
        assert_int_equal(call->returned, next != CALLS - 1);
        if (!call->returned)
            continue;
        assert_int_equal(call->end_ns, next == LONG_CALL ? UINT32_MAX : 15 + next * 10);
        assert_int_equal(call->status, -(int64_t)(next % 70));
        assert_int_equal(call->arguments[1].number, next * 3);
    }
    clc_cursor_close(cursor);
    assert_int_equal(next, CALLS);
}

static void check_stream(const char *path, bool running)
{
    struct clc_reader *reader;
    struct clc_arena arena = {0};
    assert_ok(clc_reader_open(path, 0, &reader));
    const struct clc_stream_info *info = clc_reader_info(reader);
    assert_int_equal(info->running, running);
    assert_int_equal(info->launches, CALLS / 2);
    assert_int_equal(info->launch_limit, CALLS);
    assert_string_equal(info->incomplete, "the first cause");
    check_calls(reader);
    uint64_t seed = 5, found;
    for (int round = 0; round < 2000; round++) {
        uint64_t id = random_next(&seed) % CALLS;
        struct clc_launch launch;
        assert_fails(clc_reader_find(reader, CLC_RECORD_LAUNCH, id, &arena, &launch),
                     id % 2 ? CLC_OK : CLC_NOT_FOUND, "");
        assert_true(id % 2 == 0 || launch.call == id);
        assert_true(clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &found));
        assert_int_equal(found, id | 1);
    }
    assert_false(clc_reader_next_id(reader, CLC_RECORD_LAUNCH, CALLS, &found));
    assert_ok(clc_reader_damage(reader));
    clc_arena_free(&arena);
    clc_reader_close(reader);
}

static void live_and_sealed_streams_agree(void **state)
{
    struct clc_writer *writer;
    struct clc_log *logs[THREADS];
    assert_ok(clc_writer_open(*state, &writer));
    for (uint32_t i = 0; i < THREADS; i++)
        assert_ok(clc_log_open(writer, i, &logs[i]));
    write_calls(logs);
    clc_writer_mark_incomplete(writer, "the first cause");
    clc_writer_mark_incomplete(writer, "another");
    check_stream(*state, true);
    for (uint32_t i = 0; i < THREADS; i++)
        assert_ok(clc_log_close(logs[i]));
    assert_ok(clc_writer_close(writer));
    check_stream(*state, false);
}

static struct clc_log *waiting[2];
static size_t waiting_count, offers;

static bool take_some(struct clc_log *full)
{
    bool takes = ++offers % 2 && waiting_count < CLC_COUNT(waiting);
    if (takes)
        waiting[waiting_count++] = full;
    return takes;
}

/* Some full parts wait while later ones are written, and then become blocks in reverse. */
static void logs_may_be_packed_late_and_in_any_order(void **state)
{
    struct clc_writer *writer;
    struct clc_log *logs[THREADS];
    assert_ok(clc_writer_open(*state, &writer));
    for (uint32_t i = 0; i < THREADS; i++) {
        assert_ok(clc_log_open(writer, i, &logs[i]));
        clc_log_share_packing(logs[i], take_some);
    }
    write_calls(logs);
    clc_writer_mark_incomplete(writer, "the first cause");
    assert_int_equal(waiting_count, CLC_COUNT(waiting));
    check_stream(*state, true);
    for (uint32_t i = 0; i < THREADS; i++)
        assert_ok(clc_log_close(logs[i]));
    while (waiting_count)
        assert_ok(clc_log_close(waiting[--waiting_count]));
    assert_ok(clc_writer_close(writer));
    check_stream(*state, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(live_and_sealed_streams_agree),
                                       scratch_test(logs_may_be_packed_late_and_in_any_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
