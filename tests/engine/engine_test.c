/* The capture engine against a backend in memory. A process has one capture, so each scene runs in
 * a child, and the test reads what that left. */
#include "capture/memory/changes.h"

#include "format/capture.h"
#include "tests/engine/memory_backend.h"
#include "tests/unit/support.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))

enum {
    SMALL = 4096,
    LARGE = 40 * CLC_CHUNK_SIZE + 5,
    THREADS = 8,
    STEPS = 60
};

static struct clc_capture *capture;
static struct clc_reader *reader;
static struct clc_arena arena;

static bool ends_well(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void record(void **state, void (*scene)(struct queue *), const char *selection)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/capture", (const char *)*state);
    pid_t child = fork();
    if (child == 0) {
        setenv("CLCAPTURE_OUTPUT", path, 1);
        if (selection)
            setenv("CLCAPTURE_KERNEL", selection, 1);
        struct queue *queue = device_open();
        scene(queue);
        device_finish(queue);
        _exit(0);
    }
    assert_true(ends_well(child));
    assert_ok(clc_capture_open(path, &capture));
    assert_ok(clc_capture_process(capture, 0, &reader));
}

static int close_capture(void **state)
{
    clc_capture_close(capture);
    capture = NULL;
    clc_arena_free(&arena);
    return scratch_remove(state);
}

static struct clc_launch launch_of(uint64_t id)
{
    struct clc_launch launch;
    assert_ok(clc_reader_find(reader, CLC_RECORD_LAUNCH, id, &arena, &launch));
    return launch;
}

static struct clc_snapshot snapshot_of(enum clc_kind kind, uint64_t id)
{
    struct clc_snapshot snapshot;
    assert_ok(clc_reader_find(reader, kind, id, &arena, &snapshot));
    return snapshot;
}

static uint8_t saved_byte(enum clc_kind kind, uint64_t id, size_t version, uint64_t offset)
{
    struct clc_snapshot snapshot = snapshot_of(kind, id);
    uint8_t byte;
    assert_string_equal(snapshot.reason, "");
    assert_true(version < snapshot.version_count);
    assert_ok(clc_reader_content(reader, &snapshot.versions[version].content, offset, 1, &byte));
    return byte;
}

static void add(uint64_t address, uint64_t value)
{
    *device_bytes(address) += (uint8_t)value;
}

static void add_behind(uint64_t address, uint64_t value)
{
    add(word_at(device_bytes(address), 0), value);
}

static void launch_add(struct queue *queue, const char *name, uint64_t address, uint64_t value)
{
    device_launch(queue, name, USES_KNOWN, add, address, value);
}

static void upload_and_add(struct queue *queue)
{
    uint64_t data = device_allocate(queue, SMALL);
    device_upload(queue, data + 9, "\5", 1);
    device_launch(queue, "refused", USES_KNOWN, NULL, data, 0);
    launch_add(queue, "add", data + 9, 2);
    uint64_t before = device_counts.bytes_read;
    launch_add(queue, "add", data + 9, 3);
    EXPECT(device_counts.bytes_read - before == SMALL); /* only its output */
    device_upload(queue, data + 9, "\1", 1);
    launch_add(queue, "add", data + 9, 1);
    device_finish(queue);
    EXPECT(device_counts.fences == 0);
}

static void saves_inputs_outputs_and_times_and_skips_what_is_unchanged(void **state)
{
    record(state, upload_and_add, NULL);
    assert_int_equal(clc_reader_info(reader)->launches, 3);
    assert_int_equal(launch_of(0).arguments[0].kind, CLC_ARGUMENT_POINTER);
    assert_int_equal(launch_of(0).arguments[0].offset, 9);
    assert_int_equal(launch_of(0).arguments[1].kind, CLC_ARGUMENT_VALUE);
    static const uint8_t bytes[][2] = {{5, 7}, {7, 10}, {1, 2}};
    for (size_t id = 0; id < CLC_COUNT(bytes); id++) {
        struct clc_command execution;
        assert_int_equal(saved_byte(CLC_RECORD_INPUTS, id, 0, 9), bytes[id][0]);
        assert_int_equal(saved_byte(CLC_RECORD_OUTPUTS, id, 0, 9), bytes[id][1]);
        assert_ok(clc_reader_find(reader, CLC_RECORD_EXECUTION, id, &arena, &execution));
        assert_int_equal(execution.end_ns - execution.start_ns, DEVICE_KERNEL_NS);
    }
}

static void change_random_bytes(struct queue *queue)
{
    uint64_t data = device_allocate(queue, LARGE), seed = 1;
    launch_add(queue, "add", data, 0);
    for (int step = 0; step < STEPS; step++) {
        uint64_t before = device_counts.bytes_read;
        launch_add(queue, "add", data + random_next(&seed) % LARGE, 1);
        EXPECT(device_counts.bytes_read - before <= CLC_CHUNK_SIZE);
    }
    EXPECT(device_counts.chunks_digested == (STEPS + 2) * clc_chunk_count(LARGE));
}

static void moves_only_the_chunks_that_the_device_finds_changed(void **state)
{
    record(state, change_random_bytes, NULL);
    uint8_t *model = calloc(1, LARGE);
    uint64_t seed = 1;
    for (uint64_t id = 1; id <= STEPS; id++) {
        model[random_next(&seed) % LARGE]++;
        struct clc_content expected = clc_content_of(model, LARGE);
        assert_true(
            clc_content_equal(&snapshot_of(CLC_RECORD_OUTPUTS, id).versions[0].content, &expected));
    }
    free(model);
}

static void follow_a_table(struct queue *queue)
{
    uint64_t table = device_allocate(queue, SMALL), data = device_allocate(queue, SMALL);
    device_allocate(queue, SMALL);
    device_upload(queue, table, &data, sizeof data);
    device_launch(queue, "saved", USES_ANYTHING, add_behind, table, 4);
    launch_add(queue, "saved", data, 1);
    device_launch(queue, "passed over", USES_ANYTHING, add_behind, table, 10);
    launch_add(queue, "saved", data, 1);
}

static void reaches_through_stored_pointers_even_of_a_launch_that_is_not_saved(void **state)
{
    record(state, follow_a_table, "saved");
    assert_int_equal(launch_of(0).indirect_count, 1);
    assert_int_equal(saved_byte(CLC_RECORD_OUTPUTS, 0, 1, 0), 4);
    assert_false(launch_of(2).saved);
    assert_int_equal(saved_byte(CLC_RECORD_INPUTS, 3, 0, 0), 15);
}

static void hang_once(struct queue *queue)
{
    uint64_t data = device_allocate(queue, SMALL);
    launch_add(queue, "add", data, 1);
    device_hangs = true;
    launch_add(queue, "add", data, 1);
    launch_add(queue, "add", data, 1);
    device_hangs = false;
    device_finish(queue);
    launch_add(queue, "add", data, 1);
}

static void lets_the_app_go_on_past_a_kernel_that_hangs(void **state)
{
    record(state, hang_once, NULL);
    assert_int_equal(saved_byte(CLC_RECORD_INPUTS, 1, 0, 0), 1);
    assert_non_null(strstr(snapshot_of(CLC_RECORD_OUTPUTS, 1).reason, "ran for longer"));
    assert_non_null(strstr(launch_of(2).reason, "could not wait"));
    assert_int_equal(saved_byte(CLC_RECORD_INPUTS, 3, 0, 0), 3);
}

static uint64_t shared;

static void *add_on_own_queue(void *first)
{
    struct queue *queue = device_add_queue(first);
    for (int step = 0; step < STEPS; step++)
        launch_add(queue, "add", shared, 1);
    return NULL;
}

static void race(struct queue *queue)
{
    pthread_t threads[THREADS];
    shared = device_allocate(queue, SMALL);
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, add_on_own_queue, queue) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void gives_threads_turns(void **state)
{
    record(state, race, NULL);
    for (uint64_t id = 0; id < (uint64_t)THREADS * STEPS; id++) {
        assert_int_equal(saved_byte(CLC_RECORD_INPUTS, id, 0, 0), (uint8_t)id);
        assert_int_equal(saved_byte(CLC_RECORD_OUTPUTS, id, 0, 0), (uint8_t)(id + 1));
    }
}

static void fork_with_the_lock(struct queue *queue)
{
    uint64_t data = device_allocate(queue, SMALL);
    struct queue *other = device_open();
    uint64_t others = device_allocate(other, SMALL);
    EXPECT(allocation_id_of(as_pointer(data + 1)) && allocation_id_of(as_pointer(others)));
    launch_add(queue, "add", data, 1);
    state_lock();
    pid_t child = fork();
    if (child == 0) {
        EXPECT(!allocation_id_of(as_pointer(data)) && !allocation_id_of(as_pointer(others)));
        queue = device_open();
        launch_add(queue, "add", device_allocate(queue, SMALL), 9);
        _exit(0);
    }
    state_unlock();
    EXPECT(ends_well(child));
}

static void finds_a_pointer_in_any_context_and_starts_afresh_in_a_forked_child(void **state)
{
    record(state, fork_with_the_lock, NULL);
    assert_ok(clc_capture_process(capture, 1, &reader));
    assert_int_equal(clc_reader_info(reader)->launches, 1);
    assert_int_equal(saved_byte(CLC_RECORD_OUTPUTS, 0, 0, 0), 9);
}

/* As CUDA's backend does, but with room for some of the launches only. */
static void outgrow_the_bound(struct queue *queue)
{
    uint64_t data = device_allocate(queue, SMALL), noise[SMALL / sizeof(uint64_t)];
    recorder_bound_size(STEPS / 2 * SMALL);
    for (uint64_t step = 0; step < STEPS; step++) {
        for (uint64_t i = 0; i < CLC_COUNT(noise); i++)
            noise[i] = clc_hash_bytes((uint64_t[]){step, i}, 2 * sizeof i).low;
        device_upload(queue, data, noise, SMALL);
        launch_add(queue, "add", data, 1);
        device_finish(queue);
        EXPECT(*device_bytes(data) == (uint8_t)(noise[0] + 1));
    }
}

static void stops_saving_at_the_default_size_and_lists_the_rest(void **state)
{
    record(state, outgrow_the_bound, NULL);
    assert_int_equal(clc_reader_info(reader)->launches, STEPS);
    assert_in_range(clc_reader_info(reader)->pack_bytes, STEPS / 3 * SMALL, STEPS / 2 * SMALL);
    assert_non_null(strstr(clc_reader_info(reader)->incomplete, "the default --max-size"));
    assert_string_equal(snapshot_of(CLC_RECORD_OUTPUTS, 0).reason, "");
    assert_string_equal(launch_of(STEPS - 1).reason,
                        "the capture had reached the default --max-size");
}

static void has_no_default_size_where_launches_are_selected(void **state)
{
    record(state, outgrow_the_bound, "add");
    assert_string_equal(snapshot_of(CLC_RECORD_OUTPUTS, STEPS - 1).reason, "");
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, scratch_create, close_capture)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE(saves_inputs_outputs_and_times_and_skips_what_is_unchanged),
        SCENE(moves_only_the_chunks_that_the_device_finds_changed),
        SCENE(reaches_through_stored_pointers_even_of_a_launch_that_is_not_saved),
        SCENE(lets_the_app_go_on_past_a_kernel_that_hangs),
        SCENE(stops_saving_at_the_default_size_and_lists_the_rest),
        SCENE(has_no_default_size_where_launches_are_selected),
        SCENE(gives_threads_turns),
        SCENE(finds_a_pointer_in_any_context_and_starts_afresh_in_a_forked_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
