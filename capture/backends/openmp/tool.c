/* The OMPT tool that an OpenMP runtime finds through OMP_TOOL_LIBRARIES. It starts no stream until
 * the program offloads something. */
#include "capture/backends/openmp/calls.h"
#include "capture/backends/openmp/objects.h"
#include "capture/calls/closures.h"
#include "capture/core/recorder.h"

#include <dlfcn.h>
#include <stdatomic.h>

#define WHAT_TO_INSTALL "install LLVM 17 or later (on Debian, clang-19 and libomp-19-dev)"

static atomic_bool heard_of_device;

static bool program_offloads(void)
{
    return dlsym(RTLD_DEFAULT, "__tgt_unregister_lib") != NULL;
}

static void on_device_initialize(int number, const char *type, ompt_device_t *device,
                                 ompt_function_lookup_t lookup, const char *documentation)
{
    (void)documentation;
    heard_of_device = true;
    omp_device_add(number, type, omp_timing_start(number, device, lookup));
}

static int initialize(ompt_function_lookup_t lookup, int host_number, ompt_data_t *data)
{
    (void)host_number;
    static const struct {
        ompt_callbacks_t event;
        ompt_callback_t function;
        size_t words;
    } callbacks[] = {
        {ompt_callback_device_initialize, (ompt_callback_t)on_device_initialize, 5},
        {ompt_callback_device_finalize, (ompt_callback_t)omp_timing_stop, 1},
        {ompt_callback_target_emi, (ompt_callback_t)omp_on_target, 7},
        {ompt_callback_target_data_op_emi, (ompt_callback_t)omp_on_data, 11},
        {ompt_callback_target_submit_emi, (ompt_callback_t)omp_on_submit, 4},
    };
    data->value = program_offloads();
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    for (size_t i = 0; i < CLC_COUNT(callbacks); i++) {
        ompt_callback_t roomy = closure_with_room(callbacks[i].function, callbacks[i].words, NULL);
        if (set && set(callbacks[i].event, roomy) >= ompt_set_sometimes)
            continue;
        if (data->value)
            recorder_say("this OpenMP runtime does not report offloading: " WHAT_TO_INSTALL);
        return 0;
    }
    return 1;
}

static void finalize(ompt_data_t *data)
{
    if (data->value && !heard_of_device)
        recorder_say("the OpenMP runtime reported no device. If the program did offload, put the "
                     "folder of libomp.so on LD_LIBRARY_PATH, or " WHAT_TO_INSTALL);
}

__attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(unsigned version, const char *runtime)
{
    (void)version;
    static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
    if (!(recorder_settings()->apis & 1U << CLC_DOMAIN_OPENMP))
        return NULL;
    omp_objects_start(runtime);
    omp_calls_start();
    return &tool;
}
