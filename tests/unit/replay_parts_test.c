/* The parts of the replay library that need no device. */
#include "tests/unit/support.h"

#include "replay/backends/opencl/opencl.h"
#include "replay/engine/relocation.h"
#include "replay/worker/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void relocation_moves_only_pointers_and_comes_back(void **state)
{
    (void)state;
    struct clc_relocation table = {0};
    assert_ok(clc_relocation_add(&table, 0x2000, 0x9000, 0x100));
    assert_ok(clc_relocation_add(&table, 0x1000, 0xa000, 0x1000));
    const uint64_t recorded[] = {0xfff, 0x1000, 0x1fff, 0x2000, 0x2100, 0x2101, 0};
    const uint64_t moved[] = {0xfff, 0xa000, 0xafff, 0x9000, 0x9100, 0x2101, 0};
    uint64_t words[CLC_COUNT(recorded)];
    memcpy(words, recorded, sizeof words);
    assert_int_equal(clc_relocate(&table, words, sizeof words), 4);
    assert_memory_equal(words, moved, sizeof words);
    assert_int_equal(clc_relocate_back(&table, words, sizeof words), 4);
    assert_memory_equal(words, recorded, sizeof words);
    clc_relocation_free(&table);
}

static void pages_are_shared_and_never_taken_from_others(void **state)
{
    (void)state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *room = mmap(NULL, 6 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint64_t base = (uintptr_t)room;
    assert_int_equal(munmap(room, 5 * page), 0);
    struct clc_dictionary table = {0};
    assert_ptr_equal(clc_pages_map(&table, base + 8, 3 * page), room + 8);
    uint8_t *neighbour = clc_pages_map(&table, base + 3 * page + 64, 64);
    assert_ptr_equal(neighbour, room + 3 * page + 64);
    assert_null(clc_pages_map(&table, base + 4 * page, 2 * page));
    neighbour[0] = 42;
    clc_pages_unmap(&table, base + 8, 3 * page);
    assert_int_equal(neighbour[0], 42);
    clc_pages_unmap(&table, base + 3 * page + 64, 64);
    assert_int_equal(msync(room, page, MS_ASYNC), -1);
    assert_int_equal(msync(room + 3 * page, page, MS_ASYNC), -1);
    clc_dictionary_free(&table);
    munmap(room + 5 * page, page);
}

static void options_lose_folders_and_other_vendors(void **state)
{
    (void)state;
    struct clc_opencl_device device = {.extensions = ""};
    struct clc_target target = {.platform_name = "Other", .handle = &device};
    struct clc_buffer out = {0};
    clc_adapt_options("-I \"/a b\" -DX=\"-I c\" -Id -cl-nv-verbose -w", &target, &out);
    assert_string_equal(clc_buffer_text(&out), "-DX=\"-I c\" -w");
    clc_buffer_free(&out);
}

/* Replies with how many requests it has seen. */
static clc_status obey(void *context, struct clc_bytes request, struct clc_buffer *reply)
{
    uint8_t *count = context;
    ++*count;
    clc_buffer_append(reply, count, 1);
    if (request.data[0] == 'k')
        (void)raise(SIGKILL);
    if (request.data[0] == 'h') {
        clc_worker_running_kernel(0);
        pause();
    }
    if (request.data[0] == 'l')
        clc_worker_device_lost();
    return request.data[0] == 'o' ? clc_ok() : clc_fail(CLC_INVALID, "refused");
}

static void a_worker_keeps_state_until_it_dies(void **state)
{
    (void)state;
    static const struct {
        uint8_t request, count;
        enum clc_fate fate;
        const char *message;
    } calls[] = {{'o', 1, CLC_FATE_ANSWERED, ""},
                 {'f', 2, CLC_FATE_ANSWERED, "refused"},
                 {'k', 0, CLC_FATE_CRASHED, "signal 9"},
                 {'o', 1, CLC_FATE_ANSWERED, ""},
                 {'h', 0, CLC_FATE_TIMED_OUT, "timed out after 0.01 s while running the kernel"},
                 {'l', 1, CLC_FATE_CRASHED, "refused"},
                 {'o', 1, CLC_FATE_ANSWERED, ""}};
    uint8_t count = 0;
    struct clc_worker *worker = NULL;
    assert_ok(clc_worker_open(
        &(struct clc_worker_options){.handle = obey, .context = &count, .timeout = 0.01}, &worker));
    for (size_t i = 0; i < CLC_COUNT(calls); i++) {
        struct clc_bytes reply;
        enum clc_fate fate;
        clc_status status =
            clc_worker_call(worker, (struct clc_bytes){&calls[i].request, 1}, &reply, &fate);
        assert_int_equal(fate, calls[i].fate);
        assert_non_null(strstr(status.message, calls[i].message));
        assert_int_equal(reply.size ? reply.data[0] : 0, calls[i].count);
    }
    clc_worker_close(worker);
    assert_int_equal(count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relocation_moves_only_pointers_and_comes_back),
        cmocka_unit_test(pages_are_shared_and_never_taken_from_others),
        cmocka_unit_test(options_lose_folders_and_other_vendors),
        cmocka_unit_test(a_worker_keeps_state_until_it_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
