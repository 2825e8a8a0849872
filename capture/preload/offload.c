#include "capture/preload/offload.h"

#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static _Thread_local struct {
    const struct offload_ident *ident;
    const void *return_address;
} latest;

const struct offload_ident *clcapture_offload_ident(const void *return_address)
{
    return latest.return_address == return_address ? latest.ident : NULL;
}

/* Where the caller was loaded with a local dlopen, only its own handle leads to the runtime. */
__attribute__((noinline)) static void *find_real(const char *name, const void *caller)
{
    int saved = errno;
    void *real = dlsym(RTLD_NEXT, name);
    Dl_info module;
    if (!real && dladdr(caller, &module)) {
        void *handle = dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        real = handle ? dlsym(handle, name) : NULL;
    }
    errno = saved;
    return real;
}

/* Every parameter after the first is an integer or a pointer, and is passed on unread. */
#define WORDS_5(type) type a, type b, type c, type d, type e
#define WORDS_8(type) WORDS_5(type), type f, type g, type h

#define NOTE_AND_FORWARD(name, WORDS)                                                              \
    uintptr_t name(const struct offload_ident *ident, WORDS(uintptr_t));                           \
    uintptr_t name(const struct offload_ident *ident, WORDS(uintptr_t))                            \
    {                                                                                              \
        static __typeof__(name) *_Atomic real;                                                     \
        latest.ident = ident;                                                                      \
        latest.return_address = __builtin_return_address(0);                                       \
        if (!real)                                                                                 \
            real = (__typeof__(name) *)find_real(#name, latest.return_address);                    \
        return real(ident, WORDS());                                                               \
    }

NOTE_AND_FORWARD(__tgt_target_kernel, WORDS_5)
NOTE_AND_FORWARD(__tgt_target_data_begin_mapper, WORDS_8)
NOTE_AND_FORWARD(__tgt_target_data_end_mapper, WORDS_8)
NOTE_AND_FORWARD(__tgt_target_data_update_mapper, WORDS_8)

/* LLVM's offload library reaches OMPT by opening "libomp.so". Debian's runtime is libomp.so.5, so
 * that fails in silence, and a tool hears of no target construct. A library whose soname is
 * libomp.so answers in its place. */
static void alias_libomp(void)
{
    int saved = errno;
    if (dlopen("libomp.so.5", RTLD_LAZY | RTLD_NOLOAD) &&
        !dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD))
        open_beside("libclcapture-libomp.so");
    dlerror();
    errno = saved;
}

/* Each program or library with target regions calls this first, from a constructor. */
void __tgt_register_lib(void *images);

void __tgt_register_lib(void *images)
{
    alias_libomp();
    void (*real)(void *) = (void (*)(void *))find_real(__func__, __builtin_return_address(0));
    if (real)
        real(images);
}
