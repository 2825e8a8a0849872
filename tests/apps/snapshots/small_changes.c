/* Each launch makes a change that a weak hash would miss: one bit, two swapped words, two swapped
 * chunks, or the same bit in two words. The buffer's final bytes go to stdout.
 * With the argument "svm" or "usm", it is such memory. */
#include "tests/apps/support/app.h"

enum {
    CHUNK = 1 << 16,
    SIZE = 40 * CHUNK + 13,
    ROUNDS = 40
};

static const char source[] =
    "kernel void change(global uchar *data, uint a, uint b, uint size, uint mask) {\n"
    "    for (uint i = 0; i < size; i++) {\n"
    "        uchar first = data[a + i];\n"
    "        data[a + i] = data[b + i];\n"
    "        data[b + i] = first;\n"
    "    }\n"
    "    data[a] ^= mask;\n"
    "    data[b] ^= mask >> 8;\n"
    "}\n";

static unsigned char data[SIZE];

static cl_uint below(cl_uint limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (cl_uint)(state >> 33) % limit;
}

static void change(const struct app *app, cl_kernel kernel, cl_uint a, cl_uint b, cl_uint size,
                   cl_uint mask)
{
    const cl_uint values[] = {a, b, size, mask};
    for (cl_uint i = 0; i < COUNT(values); i++)
        ARG(kernel, i + 1, values[i]);
    app_launch(app, kernel, 1);
}

int main(int argc, char **argv)
{
    struct app app = app_open();
    for (size_t i = 0; i < SIZE; i++)
        data[i] = (unsigned char)below(256);
    cl_kernel kernel = app_kernel(&app, source, "change");
    cl_mem buffer = argc > 1 ? NULL : app_buffer(&app, SIZE, data);
    __typeof__(clEnqueueSVMMemcpy) *copy = clEnqueueSVMMemcpy;
    __typeof__(clSetKernelArgSVMPointer) *set = clSetKernelArgSVMPointer;
    void *pointer = NULL;
    if (buffer) {
        ARG(kernel, 0, buffer);
    } else if (strcmp(argv[1], "usm") == 0) {
        clDeviceMemAllocINTEL_fn allocate =
            (clDeviceMemAllocINTEL_fn)app_extension(&app, "clDeviceMemAllocINTEL");
        copy = (__typeof__(copy))app_extension(&app, "clEnqueueMemcpyINTEL");
        set = (__typeof__(set))app_extension(&app, "clSetKernelArgMemPointerINTEL");
        pointer = CREATE(allocate, app.context, app.device, NULL, SIZE, 0);
    } else {
        pointer = clSVMAlloc(app.context, CL_MEM_READ_WRITE, SIZE, 0);
    }
    if (!buffer) {
        CHECK(copy(app.queue, CL_TRUE, pointer, data, SIZE, 0, NULL, NULL));
        CHECK(set(kernel, 0, pointer));
    }
    for (cl_uint i = 0; i < ROUNDS; i++) {
        cl_uint chunk = i * CHUNK, word = chunk + 8 * below(CHUNK / 16), bit = 1U << i % 8;
        change(&app, kernel, word + i / 8, 0, 0, bit);
        change(&app, kernel, SIZE - 1 - i % 13, 0, 0, bit);
        change(&app, kernel, word + 7, word + 15, 0, bit << 8 | bit);
        change(&app, kernel, word, word + 4, 4, 0);
        change(&app, kernel, word, word + (8U << i % 12), 8, 0);
        change(&app, kernel, chunk, (i + 1) % ROUNDS * CHUNK, CHUNK, 0);
    }
    if (buffer)
        app_read(&app, buffer, SIZE, data);
    else
        CHECK(copy(app.queue, CL_TRUE, data, pointer, SIZE, 0, NULL, NULL));
    EXPECT(fwrite(data, SIZE, 1, stdout) == 1);
    return 0;
}
