#include "capture/backends/openmp/calls.h"

#include "capture/core/logs.h"
#include "capture/preload/offload.h"
#include "format/record/profile.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define IN(name, type)                                                                             \
    {                                                                                              \
        name, type, false                                                                          \
    }
#define DEVICE IN("device", "cl_int")
#define BYTES IN("bytes", "size_t")
#define HOST_ADDRESS IN("host_address", "address")
#define DEVICE_ADDRESS IN("device_address", "address")
#define LOCATION IN("location", "string")

static struct clc_parameter of_construct[] = {DEVICE, LOCATION};
static struct clc_parameter of_alloc[] = {
    DEVICE, BYTES, HOST_ADDRESS, LOCATION, {"device_address", "address", true}};
static struct clc_parameter of_delete[] = {DEVICE, BYTES, DEVICE_ADDRESS, LOCATION};
static struct clc_parameter of_transfer[] = {DEVICE, BYTES, HOST_ADDRESS, DEVICE_ADDRESS, LOCATION};
static struct clc_parameter of_exchange[] = {
    DEVICE,         BYTES,   IN("source_device", "cl_int"), IN("source_address", "address"),
    DEVICE_ADDRESS, LOCATION};
static struct clc_parameter of_submit[] = {DEVICE, IN("teams", "cl_uint"), LOCATION};

#define FUNCTION(number, name, parameters)                                                         \
    [number] = {CLC_FUNCTION_ID(CLC_DOMAIN_OPENMP, number),                                        \
                name,                                                                              \
                "",                                                                                \
                "",                                                                                \
                parameters,                                                                        \
                CLC_COUNT(parameters)}

static const struct clc_function functions[] = {
    FUNCTION(OMP_TARGET, "omp_target", of_construct),
    FUNCTION(OMP_TARGET_ENTER_DATA, "omp_target_enter_data", of_construct),
    FUNCTION(OMP_TARGET_EXIT_DATA, "omp_target_exit_data", of_construct),
    FUNCTION(OMP_TARGET_UPDATE, "omp_target_update", of_construct),
    FUNCTION(OMP_ALLOC, "omp_data_alloc", of_alloc),
    FUNCTION(OMP_DELETE, "omp_data_delete", of_delete),
    FUNCTION(OMP_TO_DEVICE, "omp_data_to_device", of_transfer),
    FUNCTION(OMP_FROM_DEVICE, "omp_data_from_device", of_transfer),
    FUNCTION(OMP_BETWEEN_DEVICES, "omp_data_between_devices", of_exchange),
    FUNCTION(OMP_ASSOCIATE, "omp_data_associate", of_transfer),
    FUNCTION(OMP_DISASSOCIATE, "omp_data_disassociate", of_transfer),
    FUNCTION(OMP_SUBMIT, "omp_target_submit", of_submit),
    FUNCTION(OMP_MEMSET, "omp_data_memset", of_delete),
};

static void put_address(struct clc_buffer *out, const void *address)
{
    if (address)
        clc_put_address(out, (uintptr_t)address);
    else
        clc_put_null(out);
}

static void put_argument(struct clc_buffer *out, const struct omp_call *call, const char *name)
{
    if (strcmp(name, "device") == 0)
        clc_put_signed(out, call->device);
    else if (strcmp(name, "source_device") == 0)
        clc_put_signed(out, call->source_device);
    else if (strcmp(name, "bytes") == 0)
        clc_put_unsigned(out, call->bytes);
    else if (strcmp(name, "teams") == 0)
        clc_put_unsigned(out, call->teams);
    else if (strcmp(name, "host_address") == 0)
        put_address(out, call->host_address);
    else if (strcmp(name, "device_address") == 0)
        put_address(out, call->device_address);
    else if (strcmp(name, "source_address") == 0)
        put_address(out, call->source_address);
    else
        clc_put_string(out, call->site.text, strlen(call->site.text));
}

static void put_arguments(const struct omp_call *call, bool at_return)
{
    const struct clc_function *function = &functions[call->function];
    struct clc_buffer *out = logs_values(this_thread());
    for (size_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].at_return == at_return)
            put_argument(out, call, function->parameters[i].name);
}

static offload_ident_function *find_ident;

void omp_calls_start(void)
{
    find_ident = (offload_ident_function *)dlsym(RTLD_DEFAULT, OFFLOAD_IDENT_FUNCTION);
}

/* With the line of the directive, where the compiler passed that to the runtime. */
static struct call_origin omp_origin_of(const void *return_address)
{
    struct call_origin origin = {.return_address = return_address};
    const struct offload_ident *ident = find_ident ? find_ident(return_address) : NULL;
    if (!ident || !ident->source || ident->source[0] != ';')
        return origin;
    const char *file = ident->source + 1, *function = strchr(file, ';');
    const char *line = function ? strchr(function + 1, ';') : NULL;
    if (line) {
        origin.file = file;
        origin.file_size = (size_t)(function - file);
        origin.line = (uint32_t)strtoul(line + 1, NULL, 10);
    }
    return origin;
}

void omp_call_enter(struct omp_call *call, const struct omp_call *construct,
                    const void *return_address)
{
    call->id = recorder_new_call_id();
    if (construct) {
        call->site = construct->site;
    } else {
        struct call_origin origin = omp_origin_of(return_address);
        call_paths_locate(call->id, &origin, &call->site);
    }
    if (call->site.path)
        recorder_write(CLC_RECORD_CALLER, &(struct clc_caller){call->id, call->site.path});
    put_arguments(call, false);
    logs_entry(this_thread(), call->id, &functions[call->function]);
}

void omp_call_return(const struct omp_call *call)
{
    put_arguments(call, true);
    logs_return(this_thread(), call->id, 0);
}
