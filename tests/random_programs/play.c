/* Plays each operation as a chain of commands and host work. */
#include "tests/random_programs/play.h"

/* One source and one group size, so that a runtime's cache has every kernel. */
static const char source[] =
    "#define REST uint value, uint from, uint from_pitch, uint to, uint to_pitch\n"
    "#define AT(start, pitch) (start + get_global_id(1) * pitch + get_global_id(0))\n"
    "#define XY(start) (int2)(start % 64 + get_global_id(0), start / 64 + get_global_id(1))\n"
    "#define F(x) ((x) * 3 + value + BIAS)\n"
    "kernel void set(global uint *out, global const uint *in, REST)\n"
    "{ out[AT(to, to_pitch)] = F(in[AT(from, from_pitch)]); }\n"
    "kernel void add(global uint *out, global const uint *in, REST)\n"
    "{ out[AT(to, to_pitch)] += F(in[AT(from, from_pitch)]); }\n"
    "kernel void hop(global uint *out, global const ulong *link, REST)\n"
    "{ out[AT(to, to_pitch)] = F(((global const uint *)*link)[AT(from, from_pitch)]); }\n"
    "#ifdef __IMAGE_SUPPORT__\n"
    "kernel void load(global uint *out, read_only image2d_t in, REST)\n"
    "{ out[AT(to, to_pitch)] = F(as_uint(convert_uchar4(read_imageui(in, XY(from))))); }\n"
    "kernel void store(write_only image2d_t out, global const uint *in, REST)\n"
    "{ write_imageui(out, XY(to), convert_uint4(as_uchar4(F(in[AT(from, from_pitch)])))); }\n"
    "#endif\n";

enum kernel {
    SET_WORDS,
    ADD_WORDS,
    HOP,
    LOAD,
    STORE,
    KERNELS
};
static cl_program built;

void play_open(struct features features)
{
    built = app_program(&app, source, program.bias ? "-DBIAS=1" : "-DBIAS=0");
    style = program.style;
    schedule_open(&app, features.out_of_order);
}

static void bind(cl_kernel kernel, cl_uint index, cl_uint offset_index, const struct place *place)
{
    cl_mem object = object_of(place);
    cl_uint offset = object ? place->offset : 0, pitch = place->pitch;
    CHECK(object ? clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&object)
                 : clSetKernelArgSVMPointer(kernel, index, pointer_of(place)));
    ARG(kernel, offset_index, offset);
    ARG(kernel, offset_index + 1, pitch);
}

/* Gives `hop` its source through a pointer that an upload stores in SVM. */
static void link_source(cl_kernel hop, struct waits *waits, const struct place *place)
{
    static uint32_t *pointers[MAX_OPERATIONS];
    static size_t used;
    static struct waits none;
    void *link = clSVMAlloc(app.context, CL_MEM_READ_WRITE, sizeof *pointers, 0);
    const void *pointer = (const void *)&pointers[used];
    pointers[used++] = pointer_of(place);
    struct command c;
    begin_command(&c, &none, PERHAPS);
    CHECK(
        clEnqueueSVMMemcpy(c.node.queue, c.blocking, link, pointer, sizeof *pointers, EVENTS(&c)));
    follow_node(waits, end_command(&c));
    CHECK(clSetKernelArgSVMPointer(hop, 1, link));
    CHECK(clSetKernelExecInfo(hop, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof *pointers, pointer));
}

static struct node launch(struct waits *waits, const struct operation *operation)
{
    static const char *const names[] = {"set", "add", "hop", "load", "store"};
    /* NVIDIA's driver refuses a kernel whose argument was SVM before and is a buffer now. */
    static cl_kernel kernels[KERNELS][2][2];
    const struct place *from = &operation->from, *to = &operation->to;
    enum kernel which = kind_of(from) == IMAGE                      ? LOAD
                        : kind_of(to) == IMAGE                      ? STORE
                        : operation->verb == ADD                    ? ADD_WORDS
                        : pointer_of(from) && below(&style, 3) == 0 ? HOP
                                                                    : SET_WORDS;
    cl_kernel *kept = &kernels[which][kind_of(from) > IMAGE][kind_of(to) > IMAGE];
    cl_kernel kernel = *kept = *kept ? *kept : CREATE(clCreateKernel, built, names[which]);
    bind(kernel, 0, 5, to);
    bind(kernel, 1, 3, from);
    if (which == HOP)
        link_source(kernel, waits, from);
    ARG(kernel, 2, operation->value);
    struct command c;
    begin_command(&c, waits, NEVER);
    CHECK(clEnqueueNDRangeKernel(c.node.queue, kernel, 2, NULL,
                                 ((size_t[]){operation->width, operation->height}),
                                 ((size_t[]){1, 1}), EVENTS(&c)));
    return end_command(&c);
}

static struct waits *after(struct node node)
{
    static struct waits waits;
    waits.count = 0;
    follow_node(&waits, node);
    return &waits;
}

/* What an access to `place` must follow, besides `node`. */
static struct waits *access_after(struct node node, const struct place *place, bool writes)
{
    struct waits *waits = after(node);
    follow(waits, place, writes);
    return waits;
}

static struct node transfer(struct node node, const struct operation *operation, bool write,
                            struct rows rows)
{
    const struct place *place = write ? &operation->to : &operation->from;
    node = enqueue_transfer(access_after(node, place, write), operation, write, rows);
    note_access(node, place, write);
    return node;
}

static void through_array(const struct operation *operation, const struct model *model)
{
    enum verb verb = operation->verb;
    struct rows rows = rows_create(operation, below(&style, 3));
    struct node node = {0};
    if (has_source(verb))
        node = transfer(node, operation, false, rows);
    if (verb != BOUNCE)
        node = rows_touch(after(node), operation, rows, has_source(verb) ? model->seen : NULL,
                          has_target(verb) ? model->given : NULL, verb == READ);
    if (verb != READ)
        rows_touch(after(transfer(node, operation, true, rows)), operation, rows, NULL, NULL, true);
}

/* A mapping counts as a write, since a runtime may move the memory for it. */
static void through_mapping(const struct operation *operation, const struct model *model)
{
    enum verb verb = operation->verb;
    const struct place *place = has_target(verb) ? &operation->to : &operation->from;
    bool reads = verb == READ_MAPPED || verb == UPDATE_MAPPED;
    cl_map_flags flags = reads              ? CL_MAP_READ | (has_target(verb) ? CL_MAP_WRITE : 0)
                         : below(&style, 2) ? CL_MAP_WRITE
                                            : CL_MAP_WRITE_INVALIDATE_REGION;
    struct rows rows;
    struct node node =
        enqueue_map(access_after((struct node){0}, place, true), operation, place, flags, &rows);
    node = verb == BOUNCE_MAPPED
               ? transfer(node, operation, false, rows)
               : rows_touch(after(node), operation, rows, reads ? model->seen : NULL,
                            has_target(verb) ? model->given : NULL, false);
    note_access(enqueue_unmap(after(node), place, rows), place, true);
}

static void in_place(const struct operation *operation, const struct model *model)
{
    enum verb verb = operation->verb;
    struct rows shared = {.start = pointer_of(&operation->to)};
    struct waits *waits = access_after((struct node){0}, &operation->to, true);
    if (has_source(verb))
        follow(waits, &operation->from, false);
    struct node node = verb == FILL   ? enqueue_fill(waits, operation)
                       : verb == COPY ? enqueue_copy(waits, operation)
                       : verb == POKE
                           ? rows_touch(waits, operation, shared, NULL, model->given, false)
                           : launch(waits, operation);
    if (has_source(verb))
        note_access(node, &operation->from, false);
    if (verb == SET_AND_LOOK)
        node = rows_touch(after(node), operation, shared, model->seen, NULL, false);
    note_access(node, &operation->to, true);
}

void play(const struct operation *operation, const struct model *model)
{
    struct operation first = *operation;
    style = operation->style;
    switch (operation->verb) {
    case CREATE_EMPTY:
        memory_create(&operation->to, NULL);
        break;
    case CREATE_FULL:
        first.verb = kind_of(&first.to) == FINE_SVM ? POKE
                     : below(&style, 2)             ? WRITE
                                                    : WRITE_MAPPED;
        if (!memory_create(&operation->to, model->given))
            play(&first, model);
        break;
    case WRITE:
    case READ:
    case BOUNCE:
    case RELAY:
        through_array(operation, model);
        break;
    case WRITE_MAPPED:
    case READ_MAPPED:
    case UPDATE_MAPPED:
    case BOUNCE_MAPPED:
        through_mapping(operation, model);
        break;
    default:
        in_place(operation, model);
    }
    schedule_stir();
}
