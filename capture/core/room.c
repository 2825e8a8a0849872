/* Keeps capture from filling the disk, on which the app may need room too. Any thread. */
#include "capture/core/process.h"

#include "base/text/human.h"
#include "capture/core/recorder.h"

#include <errno.h>
#include <stdatomic.h>

/* So many processes can each write their share of the room unseen by the others. */
enum {
    SHARES = 256,
    LONGEST_STEP = 16 << 20
};

static const char *directory;
static uint64_t kept, halfway;
static _Atomic uint64_t next_look;
static _Atomic enum room room;
static atomic_bool warned;

void room_start(const char *path)
{
    uint64_t available = clc_free_space(path);
    directory = path;
    kept = recorder_settings()->keep_free;
    if (kept == CLC_KEEP_FREE_DEFAULT)
        kept = clc_default_keep_free(path);
    halfway = kept / 2 + available / 2;
    next_look = 0;
    room = ROOM_FOR_ALL;
}

static void look(uint64_t written)
{
    int saved = errno;
    uint64_t available = clc_free_space(directory);
    uint64_t step = available > kept / 2 ? (available - kept / 2) / SHARES : 0;
    next_look = written + (step < LONGEST_STEP ? step : LONGEST_STEP);
    room = available >= kept ? ROOM_FOR_ALL : step ? ROOM_FOR_CALLS : ROOM_FOR_NOTHING;
    if (room == ROOM_FOR_ALL && available < halfway && !atomic_exchange(&warned, true))
        recorder_say("the disk is filling: %s is left, and no more memory is saved below %s "
                     "(--keep-free); --kernel and --memory uploads save less",
                     clc_human_size(available).text, clc_human_size(kept).text);
    errno = saved;
}

enum room room_left(void)
{
    uint64_t written = clc_writer_size(recorder_writer());
    if (kept && written >= atomic_load_explicit(&next_look, memory_order_relaxed))
        look(written);
    return room;
}

uint64_t room_kept(void)
{
    return kept;
}
