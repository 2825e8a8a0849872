/* A preloaded library that makes the system fail, but only for the capture library.
 *     FAULT_DISK=BYTES   the disk is full after that many more bytes
 *     FAULT_MEMORY=N     allocation number N fails, and with FAULT_MEMORY_STAYS all later ones
 * The first failure creates the file that FAULT_PROOF names. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc's own allocator, under the names that it exports for wrappers. */
void *plain_malloc(size_t size) __asm__("__libc_malloc");
void *plain_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *plain_realloc(void *old, size_t size) __asm__("__libc_realloc");

#define CALLER __builtin_return_address(0)

static bool from_capture(void *caller)
{
    struct dl_find_object object;
    return _dl_find_object(caller, &object) == 0 &&
           strstr(object.dlfo_link_map->l_name, "libclcapture.so");
}

static bool fail(int error)
{
    const char *proof = getenv("FAULT_PROOF");
    if (proof)
        close(open(proof, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    errno = error;
    return true;
}

static bool out_of_memory(void *caller)
{
    static atomic_long count;
    const char *chosen = from_capture(caller) ? getenv("FAULT_MEMORY") : NULL;
    if (!chosen)
        return false;
    long beyond = atomic_fetch_add(&count, 1) - strtol(chosen, NULL, 10);
    return (beyond == 0 || (beyond > 0 && getenv("FAULT_MEMORY_STAYS"))) && fail(ENOMEM);
}

static bool out_of_space(void *caller, long size)
{
    static atomic_long used;
    const char *space = from_capture(caller) ? getenv("FAULT_DISK") : NULL;
    return space && atomic_fetch_add(&used, size) + size > strtol(space, NULL, 10) && fail(ENOSPC);
}

void *malloc(size_t size)
{
    return out_of_memory(CALLER) ? NULL : plain_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return out_of_memory(CALLER) ? NULL : plain_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return out_of_memory(CALLER) ? NULL : plain_realloc(ptr, size);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    return out_of_space(CALLER, (long)n) ? -1 : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int posix_fallocate(int fd, off_t offset, off_t len)
{
    if (out_of_space(CALLER, len))
        return ENOSPC;
    return syscall(SYS_fallocate, fd, 0, offset, len) == 0 ? 0 : errno;
}
