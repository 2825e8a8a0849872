#include "analysis/timeline/clock.h"
#include "tests/unit/support.h"

#include <stdlib.h>

enum {
    COMMANDS = 5000
};

struct device {
    int64_t offset_ns;
    double drift;
    bool stamps_queueing;
};

static uint64_t read_device(const struct device *device, uint64_t host_ns)
{
    return host_ns + (uint64_t)(device->offset_ns + (int64_t)((double)host_ns * device->drift));
}

/* Runs for ten minutes, in which one enqueue in ten is held up for milliseconds. Returns the
 * largest distance between a command's true start and the place that it is given. */
static uint64_t worst_error(struct device device, uint64_t seed)
{
    static struct clc_command commands[COMMANDS];
    static uint64_t true_starts[COMMANDS];
    struct clc_clock *clock = calloc(1, sizeof *clock);
    assert_non_null(clock);
    clock->first_ns = 100000000000;
    clock->last_ns = clock->first_ns + (uint64_t)COMMANDS * 120000000;
    for (size_t i = 0; i < COMMANDS; i++) {
        uint64_t host_ns = clock->first_ns + i * 120000000;
        uint64_t span = 2000 + random_next(&seed) % (i % 10 == 0 ? 5000000 : 4000);
        uint64_t queued = host_ns + random_next(&seed) % span;
        true_starts[i] = queued + random_next(&seed) % 50000;
        commands[i] = (struct clc_command){
            .host_ns = host_ns,
            .host_span_ns = span,
            .timed = true,
            .queued_ns = device.stamps_queueing ? read_device(&device, queued) : 0,
            .start_ns = read_device(&device, true_starts[i])};
        clc_clock_observe(clock, &commands[i]);
    }
    clc_clock_fit(clock);
    uint64_t worst = 0;
    for (size_t i = 0; i < COMMANDS; i++) {
        uint64_t start = clc_clock_start(clock, &commands[i]);
        uint64_t error = start > true_starts[i] ? start - true_starts[i] : true_starts[i] - start;
        assert_true(start >= commands[i].host_ns);
        worst = error > worst ? error : worst;
    }
    free(clock);
    return worst;
}

static void the_hosts_own_clock_is_left_alone(void **state)
{
    (void)state;
    assert_int_equal(worst_error((struct device){0, 0, true}, 1), 0);
    assert_int_equal(worst_error((struct device){0, 0, false}, 1), 0);
}

/* Without a correction for drift the error would be 30 ms. */
static void offset_and_drift_are_removed(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct device device = {seed % 2 ? 1700000000000000000 : -90000000000,
                                seed % 3 ? 50e-6 : -50e-6, true};
        assert_in_range(worst_error(device, seed), 0, 40000);
        device.drift = 0;
        assert_in_range(worst_error(device, seed), 0, 3000);
    }
}

static void without_a_time_of_queueing_the_start_bounds_it(void **state)
{
    (void)state;
    assert_in_range(worst_error((struct device){-90000000000, 0, false}, 1), 0, 3000);
    assert_in_range(worst_error((struct device){1700000000000000000, 0, false}, 1), 0, 3000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_own_clock_is_left_alone),
        cmocka_unit_test(offset_and_drift_are_removed),
        cmocka_unit_test(without_a_time_of_queueing_the_start_bounds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
