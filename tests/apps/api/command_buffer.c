/* Records a fill into a command buffer on every platform, in the signature that each one has, and
 * asks for a function that is not described. */
#include "tests/apps/support/app.h"

typedef void *(*create_function)(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
typedef cl_int (*old_fill)(void *, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,
                           cl_uint, const cl_uint *, cl_uint *, void *);
typedef cl_int (*new_fill)(void *, cl_command_queue, const cl_ulong *, cl_mem, const void *, size_t,
                           size_t, size_t, cl_uint, const cl_uint *, cl_uint *, void *);

static cl_version extension_version(const struct app *app)
{
    static cl_name_version list[256];
    size_t size;
    CHECK(
        clGetDeviceInfo(app->device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof(list), list, &size));
    for (size_t i = 0; i < size / sizeof(*list); i++)
        if (strcmp(list[i].name, "cl_khr_command_buffer") == 0)
            return list[i].version;
    return 0;
}

static void fill_on(cl_platform_id platform)
{
    struct app app = app_open_platform(platform);
    cl_mem buffer = app_buffer(&app, 64, NULL);
    cl_int pattern = 7;
    cl_uint point;
    void *fill = app_extension(&app, "clCommandFillBufferKHR");
    create_function create = (create_function)app_extension(&app, "clCreateCommandBufferKHR");
    void *commands = CREATE(create, 1, &app.queue, NULL);
    bool old = extension_version(&app) < CL_MAKE_VERSION(0, 9, 5);
    if (old)
        CHECK(((old_fill)fill)(commands, NULL, buffer, &pattern, 4, 8, 16, 0, NULL, &point, NULL));
    else
        CHECK(((new_fill)fill)(commands, NULL, NULL, buffer, &pattern, 4, 8, 16, 0, NULL, &point,
                               NULL));
    EXPECT(app_extension(&app, "clCommandFillBufferKHR") == fill);
    EXPECT(!clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchFunction"));
    EXPECT(app_extension(&app, "clIcdGetPlatformIDsKHR"));
    puts(old ? "old" : "new");
}

int main(void)
{
    cl_platform_id platforms[4];
    cl_uint count;
    CHECK(clGetPlatformIDs(COUNT(platforms), platforms, &count));
    for (cl_uint i = 0; i < count && i < COUNT(platforms); i++)
        fill_on(platforms[i]);
    return 0;
}
