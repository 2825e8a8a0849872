/* Follows the CPU's time-stamp counter for a millisecond after each reading of the real clock. */
#include "capture/core/clock.h"

#include "base/file.h"
#include "base/monotonic.h"
#include "capture/core/moments.h"

#include <fcntl.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#ifdef __x86_64__

enum {
    STRETCH_NS = 1000000,
    UNDISTURBED_TICKS = 1000,
    RATE_BITS = 32,
    RATE_TOLERANCE = 2048
};

static PER_PROCESS struct {
    alignas(64) _Atomic uint64_t version; /* odd while the others change */
    _Atomic uint64_t tick, ns, rate;
    _Atomic uint64_t ticks; /* for which they hold */
} stretch;
static atomic_bool is_trusted;

/* The kernel keeps time by the counter only where all cores agree on it. */
static void ask_kernel(void)
{
    char name[4] = "";
    int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                    O_RDONLY | O_CLOEXEC);
    is_trusted = clc_read_at(file, name, sizeof name, 0) && memcmp(name, "tsc\n", sizeof name) == 0;
    clc_file_close(file);
}
AT_MOMENT(MOMENT_STARTED, 1, ask_kernel)

/* A rate counts once two stretches agree on it, which they do not across a suspend. */
static void begin_stretch(void)
{
    uint64_t before = __builtin_ia32_rdtsc(), ns = clc_now_ns();
    uint64_t took = __builtin_ia32_rdtsc() - before, tick = before + took / 2;
    if (took > UNDISTURBED_TICKS || tick <= stretch.tick)
        return;
    double each = (double)(ns - stretch.ns) / (double)(tick - stretch.tick);
    uint64_t rate = each < 16 ? (uint64_t)(each * (double)(UINT64_C(1) << RATE_BITS)) : 0;
    uint64_t change = rate > stretch.rate ? rate - stretch.rate : stretch.rate - rate;
    stretch.ticks = change < rate / RATE_TOLERANCE ? (uint64_t)(STRETCH_NS / each) : 0;
    stretch.rate = rate;
    stretch.tick = tick;
    stretch.ns = ns;
}

__attribute__((noinline, cold)) static uint64_t read_clock(uint64_t version)
{
    uint64_t ns = clc_now_ns();
    if (is_trusted && ns >= stretch.ns + STRETCH_NS && !(version & 1) &&
        atomic_compare_exchange_strong(&stretch.version, &version, version + 1)) {
        begin_stretch();
        stretch.version = version + 2;
    }
    return ns;
}

uint64_t clock_stamp(void)
{
    uint64_t version = stretch.version, since = __builtin_ia32_rdtsc() - stretch.tick;
    uint64_t ns = stretch.ns + (since * stretch.rate >> RATE_BITS);
    return since < stretch.ticks && (version & ~UINT64_C(1)) == stretch.version
               ? ns
               : read_clock(version);
}

#else

uint64_t clock_stamp(void)
{
    return clc_now_ns();
}

#endif
