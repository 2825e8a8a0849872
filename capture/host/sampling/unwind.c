/* Walks a copied stack by the unwind tables of the loaded modules, so without frame pointers.
 * Call between paths_lock() and paths_unlock(). */
#include "capture/host/sampling/source.h"

#include "capture/host/stacks/modules.h"

#include <string.h>

/* libdw is told of one process with one thread, which is whichever sample is being unwound. */
#define ONLY_THREAD 1
#define INSTRUCTION_POINTER (SAMPLE_REGISTER_COUNT - 1)

static struct walk {
    const struct raw_sample *sample;
    uintptr_t *addresses;
    size_t count;
} walk;

static pid_t next_thread(Dwfl *session, void *context, void **thread_context)
{
    (void)session;
    bool first = !*thread_context;
    *thread_context = context;
    return first ? ONLY_THREAD : 0;
}

static bool read_stack(Dwfl *session, Dwarf_Addr address, Dwarf_Word *word, void *context)
{
    (void)session, (void)context;
    struct clc_bytes stack = walk.sample->stack;
    uint64_t offset = address - walk.sample->registers[SAMPLE_STACK_POINTER];
    if (offset > stack.size || stack.size - offset < sizeof *word)
        return false;
    memcpy(word, stack.data + offset, sizeof *word);
    return true;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
    (void)context;
    return dw.dwfl_thread_state_registers(thread, 0, SAMPLE_REGISTER_COUNT, walk.sample->registers);
}

static int add_frame(Dwfl_Frame *frame, void *context)
{
    (void)context;
    Dwarf_Addr address;
    bool interrupted;
    if (!dw.dwfl_frame_pc(frame, &address, &interrupted))
        return DWARF_CB_ABORT;
    walk.addresses[walk.count++] = address - !interrupted;
    return walk.count < CLC_MAX_PATH_DEPTH ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static bool attach(Dwfl *session)
{
    static const Dwfl_Thread_Callbacks callbacks = {.next_thread = next_thread,
                                                    .memory_read = read_stack,
                                                    .set_initial_registers = set_registers};
    static bool attached;
    if (attached)
        return true;
    /* The architecture comes from a module that is never unloaded: this one. */
    const struct module *own = modules_find((uintptr_t)attach);
    Dwarf_Addr bias;
    Elf *elf = own ? dw.dwfl_module_getelf(own->handle, &bias) : NULL;
    attached = elf && dw.dwfl_attach_state(session, elf, ONLY_THREAD, &callbacks, &walk);
    return attached;
}

size_t unwind_sample(const struct raw_sample *sample, uintptr_t addresses[CLC_MAX_PATH_DEPTH])
{
    walk = (struct walk){sample, addresses, 0};
    Dwfl *session = modules_session();
    if (session && attach(session))
        dw.dwfl_getthread_frames(session, ONLY_THREAD, add_frame, NULL);
    if (walk.count == 0)
        addresses[walk.count++] = sample->registers[INSTRUCTION_POINTER];
    return walk.count;
}
