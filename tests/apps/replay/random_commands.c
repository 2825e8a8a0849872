/* random_commands SEED COUNT: a stream of random commands on buffers, sub-buffers and an image,
 * over two queues, some of them held back by a user event. It ends by reading everything. */
#include "tests/apps/support/app.h"

#define SIDE 64
#define ROW (SIDE * sizeof(cl_int))
#define SIZE (SIDE * ROW)
#define ROOTS 3

static uint64_t state;
static struct app app;
static cl_kernel kernel;
/* Each root buffer, then a sub-buffer of each. All have at least SIZE bytes. */
static cl_mem buffers[2 * ROOTS], image;
static cl_int host[2 * SIDE * SIDE];

static size_t below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

static void *scrambled(void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)data)[i] = (uint8_t)below(256);
    return data;
}

/* What a command may use. The two buffers lie in different roots. */
struct choice {
    cl_mem one, other;
    cl_mem root, other_root; /* PoCL 3.1 crashes on a rectangle of a sub-buffer */
    size_t offset, size;
    size_t pixel[3], pixels[3], byte[3], bytes[3];
};

static struct choice choose(void)
{
    size_t root = below(ROOTS), x = below(SIDE / 2), y = below(SIDE / 2);
    size_t width = 1 + below(SIDE / 2), height = 1 + below(SIDE / 2);
    bool whole = below(4) == 0;
    struct choice choice = {.pixel = {x, y, 0},
                            .pixels = {width, height, 1},
                            .byte = {4 * x, y, 0},
                            .bytes = {4 * width, height, 1}};
    choice.one = buffers[root + (whole ? 0 : ROOTS * below(2))];
    choice.other = buffers[(root + 1) % ROOTS + (whole ? 0 : ROOTS * below(2))];
    choice.root = buffers[root];
    choice.other_root = buffers[(root + 1) % ROOTS];
    choice.offset = whole ? 0 : 4 * below(SIZE / 8);
    choice.size = whole ? 2 * SIZE : 4 + 4 * below(SIZE / 8);
    return choice;
}

static void through_map(const struct choice *c, cl_map_flags flags)
{
    void *mapped = CREATE(clEnqueueMapBuffer, app.queue, c->one, CL_TRUE, flags, c->offset, c->size,
                          0, NULL, NULL);
    if (flags != CL_MAP_READ)
        scrambled(mapped, flags == CL_MAP_WRITE_INVALIDATE_REGION ? c->size : 4);
    CHECK(clEnqueueUnmapMemObject(app.queue, c->one, mapped, 0, NULL, NULL));
}

/* The copy is enqueued first, and runs second. */
static void held_back(const struct choice *c, cl_command_queue second)
{
    cl_event gate = CREATE(clCreateUserEvent, app.context), written;
    CHECK(clFinish(app.queue));
    CHECK(clEnqueueMarkerWithWaitList(second, 1, &gate, NULL));
    CHECK(clEnqueueCopyBuffer(second, c->one, c->other, c->offset, 0, c->size, 0, NULL, NULL));
    CHECK(clEnqueueFillBuffer(app.queue, c->one, scrambled(host, 4), 4, c->offset, c->size, 0, NULL,
                              &written));
    CHECK(clWaitForEvents(1, &written));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(second));
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseEvent(written));
}

static void buffer_command(const struct choice *c, cl_command_queue second)
{
    static const cl_map_flags flags[] = {CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE,
                                         CL_MAP_WRITE_INVALIDATE_REGION};
    const size_t corner[3] = {8, 1, 0};
    cl_command_queue queue = app.queue;
    switch (below(9)) {
    case 0:
        CHECK(clEnqueueWriteBuffer(queue, c->one, CL_TRUE, c->offset, c->size,
                                   scrambled(host, c->size), 0, NULL, NULL));
        break;
    case 1:
        CHECK(clEnqueueReadBuffer(queue, c->one, CL_TRUE, c->offset, c->size, host, 0, NULL, NULL));
        break;
    case 2:
        CHECK(clEnqueueCopyBuffer(queue, c->one, c->other, c->offset, 0, c->size, 0, NULL, NULL));
        break;
    case 3:
        CHECK(clEnqueueFillBuffer(queue, c->one, scrambled(host, 4), 4, c->offset, c->size, 0, NULL,
                                  NULL));
        break;
    case 4:
        CHECK(clEnqueueWriteBufferRect(queue, c->root, CL_TRUE, c->byte, corner, c->bytes, ROW, 0,
                                       ROW + 8, 0, scrambled(host, SIZE), 0, NULL, NULL));
        break;
    case 5:
        CHECK(clEnqueueReadBufferRect(queue, c->root, CL_TRUE, c->byte, corner, c->bytes, ROW, 0,
                                      ROW + 8, 0, host, 0, NULL, NULL));
        break;
    case 6:
        CHECK(clEnqueueCopyBufferRect(queue, c->root, c->other_root, c->byte, corner, c->bytes, ROW,
                                      0, ROW, 0, 0, NULL, NULL));
        break;
    case 7:
        through_map(c, flags[below(COUNT(flags))]);
        break;
    default:
        held_back(c, second);
    }
}

static void image_command(const struct choice *c)
{
    cl_command_queue queue = app.queue;
    size_t pitch = 0;
    switch (below(6)) {
    case 0:
        CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, c->pixel, c->pixels, ROW, 0,
                                  scrambled(host, SIZE), 0, NULL, NULL));
        break;
    case 1:
        CHECK(clEnqueueReadImage(queue, image, CL_TRUE, c->pixel, c->pixels, ROW, 0, host, 0, NULL,
                                 NULL));
        break;
    case 2:
        CHECK(clEnqueueFillImage(queue, image, (cl_uint[]){below(256), 2, 3, 4}, c->pixel,
                                 c->pixels, 0, NULL, NULL));
        break;
    case 3:
        CHECK(clEnqueueCopyImageToBuffer(queue, image, buffers[below(ROOTS)], c->pixel, c->pixels,
                                         c->offset, 0, NULL, NULL));
        break;
    case 4:
        CHECK(clEnqueueCopyBufferToImage(queue, buffers[below(ROOTS)], image, c->offset, c->pixel,
                                         c->pixels, 0, NULL, NULL));
        break;
    default: {
        uint8_t *mapped =
            CREATE(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, c->pixel,
                   c->pixels, &pitch, NULL, 0, NULL, NULL);
        scrambled(mapped + (c->pixels[1] - 1) * pitch, c->bytes[0]);
        CHECK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL));
    }
    }
}

static void create_memory(void)
{
    cl_buffer_region part = {SIZE / 2, SIZE};
    for (size_t i = 0; i < ROOTS; i++) {
        buffers[i] = app_buffer(&app, sizeof host, scrambled(host, sizeof host));
        buffers[ROOTS + i] =
            CREATE(clCreateSubBuffer, buffers[i], 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
    }
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    image = CREATE(clCreateImage, app.context, CL_MEM_COPY_HOST_PTR, &format, &shape, host);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    state = (uint64_t)atoi(argv[1]);
    app = app_open();
    kernel = app_scale_add(&app);
    cl_command_queue second = app_queue(&app, 0);
    create_memory();
    for (int count = atoi(argv[2]); count > 0; count--) {
        struct choice choice = choose();
        size_t kind = below(4);
        if (kind == 0) {
            app_scale_add_args(kernel, choice.one, choice.other, (cl_int)below(4));
            app_launch(&app, kernel, SIZE / sizeof(cl_int));
        } else if (kind == 1) {
            image_command(&choice);
        } else {
            buffer_command(&choice, second);
        }
    }
    for (size_t i = 0; i < ROOTS; i++)
        app_read(&app, buffers[i], sizeof host, host);
    return 0;
}
