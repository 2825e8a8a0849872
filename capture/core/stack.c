#include "capture/core/stack.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

/* Only the pages of a spare stack that are touched cost memory. */
enum {
    SPARE_SIZE = 8 << 20,
    GUARD_SIZE = 64 << 10
};

static pthread_key_t spare_key;

static void free_spare(void *spare)
{
    munmap(spare, SPARE_SIZE);
    thread_state.stacks.spare = NULL;
    thread_state.stacks.left_at = 0;
}

__attribute__((constructor)) static void create_key(void)
{
    pthread_key_create(&spare_key, free_spare);
}

__attribute__((noinline)) static void find_bounds(struct stacks *own)
{
    int saved = errno;
    pthread_attr_t attributes;
    void *low;
    size_t size;
    own->known = true;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        if (pthread_attr_getstack(&attributes, &low, &size) == 0) {
            own->low = (uintptr_t)low;
            own->high = (uintptr_t)low + size;
        }
        pthread_attr_destroy(&attributes);
    }
    errno = saved;
}

static bool is_on_own(struct stacks *own, uintptr_t address)
{
    if (!own->known)
        find_bounds(own);
    return address >= own->low && address < own->high;
}

static bool is_on_spare(const struct stacks *own, uintptr_t address)
{
    return own->spare && address - (uintptr_t)own->spare < SPARE_SIZE;
}

bool stack_holds(uintptr_t first, uintptr_t last)
{
    struct stacks *own = &THREAD_OWN(thread_state)->stacks;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (is_on_spare(own, here))
        here = own->left_at;
    return is_on_own(own, here) && first >= here && last < own->high;
}

#ifdef __x86_64__
/* An unwinder finds the old stack through the frame pointer. */
__attribute__((naked, noinline, no_stack_protector,
               no_sanitize("address", "thread", "undefined"))) static void
call_on(__attribute__((unused)) void *argument, __attribute__((unused)) void (*run)(void *),
        __attribute__((unused)) char *top)
{
    __asm__("push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
            "mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
            "mov %rdx, %rsp\n"
            "call *%rsi\n"
            "leave; .cfi_def_cfa %rsp, 8\n"
            "ret");
}
#else
static void call_on(void *argument, void (*run)(void *), char *top)
{
    (void)top;
    run(argument);
}
#endif

static bool spare_is_free(struct stacks *own, uintptr_t here)
{
    /* Back on the stack that was left, without a return: an exception or a longjmp() has passed. */
    if (own->spare)
        return !own->left_at || (is_on_own(own, here) && is_on_own(own, own->left_at));
    int saved = errno;
    char *spare = mmap(NULL, SPARE_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (spare != MAP_FAILED) {
        mprotect(spare, GUARD_SIZE, PROT_NONE);
        pthread_setspecific(spare_key, spare);
        own->spare = spare;
    }
    errno = saved;
    return own->spare;
}

void stack_run(void (*run)(void *), void *argument)
{
    /* Through a pointer, so that the compiler assumes nothing about what it does. */
    static void (*volatile const call)(void *, void (*)(void *), char *) = call_on;
    struct stacks *own = &THREAD_OWN(thread_state)->stacks;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    /* Through a pointer too, or its frame could become part of this one. */
    void (*volatile in_place)(void *) = run;
    if ((is_on_own(own, here) && stack_has_room(own, here)) || !spare_is_free(own, here)) {
        in_place(argument);
        return;
    }
    own->left_at = here;
    call(argument, run, own->spare + SPARE_SIZE);
    own->left_at = 0;
}
