/* What hooks do with the call that they hold. */
#include "capture/backends/opencl/objects/hooks.h"

#include "capture/launch/order/watcher.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

void call_answer(struct api_call *call, const void *value, size_t size)
{
    void *out = call_pointer(call, "param_value");
    size_t *size_out = call_pointer(call, "param_value_size_ret");
    if (out && call_number(call, "param_value_size") < size) {
        call_set_status(call, CL_INVALID_VALUE);
        return;
    }
    if (out && size)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    call_set_status(call, CL_SUCCESS);
}

cl_int call_probe(const struct api_call *call)
{
    struct api_call probe = *call;
    size_t size;
    *call_slot(&probe, "param_value_size") = 0;
    *call_slot(&probe, "param_value") = 0;
    *call_slot(&probe, "param_value_size_ret") = as_slot(&size);
    call_forward(&probe);
    return probe.status;
}

/* Every parameter is an integer or a pointer, and the user data is the last. */
struct callback {
    void (*notify)(uint64_t, uint64_t, uint64_t, uint64_t);
    uint64_t user_data;
};

static void run_callback(uint64_t *words, uint64_t *last)
{
    struct callback callback = *(struct callback *)as_pointer(*last);
    free(as_pointer(*last));
    *last = callback.user_data;
    watcher_stand_aside();
    call_count_callback(1);
    callback.notify(words[0], words[1], words[2], words[3]);
    call_count_callback(-1);
    turn_count_callbacks(-1);
}

#define WITH_WORDS(count)                                                                          \
    static void with_##count(uint64_t a, uint64_t b, uint64_t c, uint64_t d)                       \
    {                                                                                              \
        uint64_t words[] = {a, b, c, d};                                                           \
        run_callback(words, &words[(count)-1]);                                                    \
    }
WITH_WORDS(2)
WITH_WORDS(3)
WITH_WORDS(4)

void *call_follow_callback(struct api_call *call, const char *name, unsigned words)
{
    uint64_t *slot = call_slot(call, name);
    struct callback *callback = *slot ? track_alloc(1, sizeof *callback) : NULL;
    if (callback) {
        *callback = (struct callback){(__typeof__(callback->notify))as_pointer(slot[0]), slot[1]};
        slot[0] = (uintptr_t)(words == 2 ? with_2 : words == 3 ? with_3 : with_4);
        slot[1] = as_slot(callback);
    }
    return callback;
}

void call_with_callback(struct api_call *call, hook *forward, const char *name, unsigned words)
{
    void *callback = call_follow_callback(call, name, words);
    if (callback)
        turn_count_callbacks(1);
    forward(call);
    if (callback && call->status != CL_SUCCESS) {
        free(callback);
        turn_count_callbacks(-1);
    }
}
