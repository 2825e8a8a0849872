/* A loader from the future, with no driver. It has OpenCL 3.1's function and one more, in a version
 * that the test names. With TAKES_LAYERS it starts a layer as Khronos's loader does since 2026. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

enum {
    SUGGEST = 149,
    FUTURE,
    ENTRIES
};

static cl_int get_platforms(cl_uint size, cl_platform_id *platforms, cl_uint *count)
{
    (void)size, (void)platforms;
    *count = 0;
    return CL_SUCCESS;
}

static cl_int suggest(void *queue, void *kernel, cl_uint dimensions, const size_t *offset,
                      const size_t *global, size_t *local)
{
    (void)queue, (void)kernel, (void)dimensions, (void)offset;
    *local = *global / 4;
    return CL_SUCCESS;
}

static long future(long a, long b, long c, long d, long e, long f, long g, long h)
{
    return a + b + c + d + e + f + g * h;
}

static void *entry(int index)
{
    static void *own[ENTRIES] = {get_platforms, [SUGGEST] = suggest, [FUTURE] = future};
    static void **table;
    static cl_uint count;
    const char *layer = getenv("TAKES_LAYERS") ? getenv("OPENCL_LAYERS") : NULL;
    if (layer && !table) {
        cl_int (*start)(cl_uint, void **, cl_uint *, void ***, const cl_properties *) =
            dlsym(dlopen(layer, RTLD_NOW), "clInitLayerWithProperties");
        if (start)
            start(ENTRIES, own, &count, &table, NULL);
    }
    return index < (int)count && table[index] ? table[index] : own[index];
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return ((__typeof__(get_platforms) *)entry(0))(num_entries, platforms, num_platforms);
}

__typeof__(future) clFutureFunction, clUnusedFunction;
__typeof__(suggest) clGetKernelSuggestedLocalWorkSize;

cl_int clGetKernelSuggestedLocalWorkSize(void *queue, void *kernel, cl_uint dimensions,
                                         const size_t *offset, const size_t *global, size_t *local)
{
    return ((__typeof__(suggest) *)entry(SUGGEST))(queue, kernel, dimensions, offset, global,
                                                   local);
}

long clFutureFunction(long a, long b, long c, long d, long e, long f, long g, long h)
{
    return ((__typeof__(future) *)entry(FUTURE))(a, b, c, d, e, f, g, h);
}

long clUnusedFunction(long a, long b, long c, long d, long e, long f, long g, long h)
{
    return future(a, b, c, d, e, f, g, h);
}
