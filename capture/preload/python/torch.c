/* Stands before three functions of PyTorch, to learn of a tensor before the launch that fills it,
 * and of bytes that the pool hands out again. A mangled name fixes a function's parameters, so one
 * that PyTorch changes is simply no longer ours. The parameters here are the words of the x86-64
 * calling convention, which are passed on as they are. Exceptions pass through. */
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__

/* The agent sets them. */
void (*_Atomic clcapture_on_tensor_made)(const void *tensor);
void (*_Atomic clcapture_on_bytes_reused)(const void *address, size_t size);

/* at::detail::empty_generic, at::detail::empty_strided_generic, c10::reportMemoryUsageToProfiler */
#define EMPTY                                                                                      \
    "_ZN2at6detail13empty_genericEN3c108ArrayRefIlEEPNS1_9AllocatorENS1_14DispatchKeySetENS1_"     \
    "10ScalarTypeESt8optionalINS1_12MemoryFormatEE"
#define EMPTY_STRIDED                                                                              \
    "_ZN2at6detail21empty_strided_genericEN3c108ArrayRefIlEES3_PNS1_9AllocatorENS1_"               \
    "14DispatchKeySetENS1_10ScalarTypeE"
#define REPORT "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE"

typedef uint64_t word;
void **empty(void **tensor, word, word, word, word, word, word) __asm__(EMPTY);
void **empty_strided(void **tensor, word, word, word, word, word, word,
                     word) __asm__(EMPTY_STRIDED);
void report(void *address, int64_t size, word, word, word) __asm__(REPORT);

/* Python loads PyTorch locally, where RTLD_NEXT does not look. */
static void *find(const char *name, const char *file, void *caller)
{
    Dl_info place;
    void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD), *found = dlsym(RTLD_NEXT, name);
    if (!found && !library && dladdr(caller, &place))
        library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    found = found ? found : dlsym(library, name);
    dlerror();
    return found;
}

#define REAL(function, name, file)                                                                 \
    static __typeof__(function) *_Atomic real;                                                     \
    if (!real)                                                                                     \
    real = find(name, file, __builtin_return_address(0))

static void **announce(void **tensor)
{
    if (clcapture_on_tensor_made)
        clcapture_on_tensor_made(*tensor);
    return tensor;
}

void **empty(void **tensor, word a, word b, word c, word d, word e, word f)
{
    REAL(empty, EMPTY, "libtorch_cpu.so");
    return announce(real(tensor, a, b, c, d, e, f));
}

void **empty_strided(void **tensor, word a, word b, word c, word d, word e, word f, word g)
{
    REAL(empty_strided, EMPTY_STRIDED, "libtorch_cpu.so");
    return announce(real(tensor, a, b, c, d, e, f, g));
}

void report(void *address, int64_t size, word a, word b, word c)
{
    REAL(report, REPORT, "libc10.so");
    if (size > 0 && clcapture_on_bytes_reused)
        clcapture_on_bytes_reused(address, (size_t)size);
    real(address, size, a, b, c);
}

#endif
