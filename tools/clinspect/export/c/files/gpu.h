/* Helpers for a CUDA launch. Memory gets its recorded addresses, so pointers stay as they are,
 * wherever they lie. Only a module's variables move: words that point to one are translated on the
 * way in, and back on the way out. */
#ifndef GPU_H
#define GPU_H

#include "driver.h"

#include <unistd.h>

#define ARG(value) argument(&(value), sizeof(value))
#define MOST_STARTS 16

struct move {
    uint64_t recorded, actual, size;
    int is_variable; /* else a function or a constant, which a variable points to */
};

static int device;
static char **command;
static void *module;
static struct move *moves;
static size_t move_count;
static struct launch_attribute attributes[2];
static struct launch_shape shape = {.attributes = attributes};
static char *actual, *expected; /* of the allocation that is being checked */

static inline int find_device(const char *wanted, char name[256])
{
    int count = 0;
    CHECK(cuDeviceGetCount(&count));
    for (int i = 0; i < count; i++)
        if (cuDeviceGet(&device, i) == 0 && cuDeviceGetName(name, 256, device) == 0 &&
            strstr(name, wanted))
            return 1;
    return 0;
}

static inline void start_driver(int argc, char **argv)
{
    read_options(argc, argv);
    command = argv;
    load_driver();
}

/* Before the device is opened, since that takes addresses for itself. Where a library is in the
 * way, a new start has it elsewhere. */
static inline void reserve(uint64_t address, uint64_t size)
{
    uint64_t given = 0;
    if (cuMemAddressReserve(&given, size, 0, address, 0) == 0 && given == address)
        return;
    const char *earlier = getenv("REPRO_STARTS");
    int starts = earlier ? atoi(earlier) + 1 : 1;
    char text[16];
    snprintf(text, sizeof text, "%d", starts);
    if (starts < MOST_STARTS && setenv("REPRO_STARTS", text, 1) == 0)
        execv("/proc/self/exe", command);
    require(0, "the driver does not give out the addresses that the memory had");
}

static inline void open_device(const char *recorded, int argc, char **argv)
{
    const char *wanted = read_options(argc, argv);
    char name[256];
    int version = 0;
    void *context;
    require(find_device(wanted ? wanted : recorded, name) || (!wanted && find_device("", name)),
            "there is no such GPU");
    cuDriverGetVersion(&version);
    printf("device: %s, CUDA %d.%d\n", name, version / 1000, version % 1000 / 10);
    fflush(stdout);
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
}

static inline void *load_kernel(const char *file, const char *symbol)
{
    size_t size;
    void *image = read_file(file, &size), *kernel;
    CHECK(cuModuleLoadData(&module, image));
    CHECK(cuModuleGetFunction(&kernel, module, symbol));
    free(image);
    return kernel;
}

static inline void map(uint64_t address, uint64_t size)
{
    const struct memory_properties on_device = {.type = 1, .location_type = 1, .device = device};
    const struct memory_access read_write = {.location_type = 1, .device = device, .rights = 3};
    uint64_t physical;
    CHECK(cuMemCreate(&physical, size, &on_device, 0));
    CHECK(cuMemMap(address, size, 0, physical, 0));
    CHECK(cuMemSetAccess(address, size, &read_write, 1));
}

static inline void copy(uint64_t to, uint64_t from, size_t size)
{
    CHECK(cuMemcpy(to, from, size));
    CHECK(cuCtxSynchronize());
}

static inline void add_move(struct move move)
{
    moves = realloc(moves, (move_count + 1) * sizeof *moves);
    require(moves != NULL, "out of memory");
    moves[move_count++] = move;
}

static inline int are_near(uint64_t word, uint64_t address)
{
    return word >> 32 && (word ^ address) >> 40 == 0;
}

/* Where the driver has put an address into a new variable, the recorded one meant the same, unless
 * it leads to one of the `count` allocations. */
static inline void find_variable(uint64_t recorded, const char *symbol, const char *file,
                                 const uint64_t (*memory)[2], size_t count)
{
    uint64_t own;
    size_t size, own_size;
    uint64_t *saved = read_file(file, &size), *fresh = allocate(size);
    if (cuModuleGetGlobal_v2(&own, &own_size, module, symbol) == 0 && own_size == size) {
        add_move((struct move){recorded, own, size, 1});
        copy((uintptr_t)fresh, own, size);
    }
    for (size_t i = 0; i < size / sizeof *saved; i++) {
        int is_link = fresh[i] && are_near(fresh[i], own) && are_near(saved[i], recorded);
        for (size_t j = 0; is_link && j < count; j++)
            is_link = saved[i] - memory[j][0] > memory[j][1];
        if (is_link)
            add_move((struct move){saved[i], fresh[i], 1, 0});
    }
    free(saved);
    free(fresh);
}

static inline uint64_t translate_word(uint64_t word, int back)
{
    /* A pointer may lie just past a variable's end, unless another starts there. */
    for (int slack = 0; word >> 32 && !(word >> 57) && slack <= 1; slack++) {
        for (size_t i = 0; i < move_count; i++) {
            uint64_t offset = word - (back ? moves[i].actual : moves[i].recorded);
            if (offset < moves[i].size + (slack && moves[i].is_variable))
                return (back ? moves[i].recorded : moves[i].actual) + offset;
        }
    }
    return word;
}

/* Looks at every `step` bytes. */
static inline void translate(char *data, size_t size, size_t step, int back)
{
    for (size_t at = 0; move_count && at + sizeof(uint64_t) <= size;) {
        uint64_t word;
        memcpy(&word, data + at, sizeof word);
        uint64_t translated = translate_word(word, back);
        memcpy(data + at, &translated, sizeof word);
        at += translated == word ? step : sizeof word;
    }
}

static inline uint64_t place_of(uint64_t address)
{
    for (size_t i = 0; i < move_count; i++)
        if (moves[i].recorded == address)
            return moves[i].actual;
    return address;
}

static inline void load_memory(uint64_t address, const char *file)
{
    size_t size;
    char *data = read_file(file, &size);
    translate(data, size, sizeof address, 0);
    copy(place_of(address), (uintptr_t)data, size);
    free(data);
}

static inline void *argument(void *value, size_t size)
{
    translate(value, size, 1, 0);
    return value;
}

static inline void add_attribute(unsigned id, unsigned x, unsigned y, unsigned z)
{
    attributes[shape.attribute_count++] = (struct launch_attribute){id, 0, {x, y, z}};
}

static inline void set_sizes(unsigned sizes[3], unsigned x, unsigned y, unsigned z)
{
    sizes[0] = x;
    sizes[1] = y;
    sizes[2] = z;
}

static inline void read_back(const uint64_t memory[2], const char *file)
{
    actual = allocate(memory[1]);
    copy((uintptr_t)actual, place_of(memory[0]), memory[1]);
    translate(actual, memory[1], sizeof *memory, 1);
    expected = read_expected(file, actual, memory[1]);
}

/* One array of what was read back. A pool has many. */
static inline int check_array(size_t offset, size_t size, enum element type, const char *name)
{
    int differs = compare_bytes(actual + offset, expected + offset, size, type, name);
    memcpy(actual + offset, expected + offset, size);
    return differs;
}

static inline int check_rest(const uint64_t memory[2], const char *name)
{
    int differs = compare_bytes(actual, expected, memory[1], BYTES, name);
    free(actual);
    free(expected);
    return differs;
}

#endif
