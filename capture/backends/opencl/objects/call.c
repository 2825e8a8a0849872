/* What hooks do with the call that they hold. */
#include "capture/backends/opencl/objects/hooks.h"

#include "capture/launch/order/watcher.h"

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

void track_enter_callback(void)
{
    watcher_stand_aside();
    call_count_callback(1);
}
