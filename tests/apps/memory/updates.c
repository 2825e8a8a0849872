/* Every way in which the host changes a buffer between two launches that read it. */
#include "tests/apps/support/oracle.h"

enum {
    ROW = 32,
    N = 4 * ROW,
    INT = sizeof(cl_int),
    PITCH = ROW * INT
};

static struct app app;
static cl_mem buffer, sevens;
static cl_int model[N];

static void set_rectangle(size_t x, size_t y, size_t width, size_t height, cl_int value)
{
    for (size_t i = 0; i < width * height; i++)
        model[(y + i / width) * ROW + x + i % width] = value;
}

static void write_without_waiting(void)
{
    static const cl_int values[] = {-1, -1};
    CHECK(clEnqueueWriteBuffer(app.queue, buffer, CL_FALSE, INT, 2 * INT, values, 0, NULL, NULL));
    set_rectangle(1, 0, 2, 1, -1);
}

static void map_with(cl_map_flags flags, size_t x, cl_int value)
{
    cl_int *mapped = CREATE(clEnqueueMapBuffer, app.queue, buffer, CL_TRUE, flags, x * INT, 2 * INT,
                            0, NULL, NULL);
    mapped[0] = mapped[1] = value;
    CHECK(clEnqueueUnmapMemObject(app.queue, buffer, mapped, 0, NULL, NULL));
    set_rectangle(x, 0, 2, 1, value);
}

static void map(void)
{
    map_with(CL_MAP_READ | CL_MAP_WRITE, 4, -2);
}

static void map_and_invalidate(void)
{
    map_with(CL_MAP_WRITE_INVALIDATE_REGION, 7, -3);
}

static void write_rectangle(void)
{
    const cl_int values[] = {0, -4, -4, 0, -4, -4};
    CHECK(clEnqueueWriteBufferRect(app.queue, buffer, CL_TRUE, (size_t[]){3 * INT, 1, 0},
                                   (size_t[]){INT, 0, 0}, (size_t[]){2 * INT, 2, 1}, PITCH, 0,
                                   3 * INT, 0, values, 0, NULL, NULL));
    set_rectangle(3, 1, 2, 2, -4);
}

static void copy(void)
{
    CHECK(clEnqueueCopyBuffer(app.queue, sevens, buffer, 0, 10 * INT, 3 * INT, 0, NULL, NULL));
    set_rectangle(10, 0, 3, 1, 7);
}

static void copy_rectangle(void)
{
    CHECK(clEnqueueCopyBufferRect(app.queue, sevens, buffer, (size_t[]){0, 0, 0},
                                  (size_t[]){20 * INT, 2, 0}, (size_t[]){3 * INT, 2, 1}, 0, 0,
                                  PITCH, 0, 0, NULL, NULL));
    set_rectangle(20, 2, 3, 2, 7);
}

static void fill(void)
{
    const cl_int value = -5;
    CHECK(clEnqueueFillBuffer(app.queue, buffer, &value, INT, 3 * PITCH, 5 * INT, 0, NULL, NULL));
    set_rectangle(0, 3, 5, 1, value);
}

static void write_sub_buffer(void)
{
    const cl_int value = -6;
    cl_buffer_region row = {2 * PITCH, PITCH};
    cl_mem part = CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &row);
    CHECK(clEnqueueWriteBuffer(app.queue, part, CL_TRUE, 9 * INT, INT, &value, 0, NULL, NULL));
    CHECK(clReleaseMemObject(part));
    set_rectangle(9, 2, 1, 1, value);
}

static void migrate(void)
{
    CHECK(clEnqueueMigrateMemObjects(app.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL,
                                     NULL));
}

static void discard_and_fill(void)
{
    const cl_int value = -7;
    CHECK(clEnqueueMigrateMemObjects(app.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                     0, NULL, NULL));
    CHECK(clEnqueueFillBuffer(app.queue, buffer, &value, INT, 0, sizeof model, 0, NULL, NULL));
    set_rectangle(0, 0, ROW, N / ROW, value);
}

int main(void)
{
    static void (*const updates[])(void) = {
        write_without_waiting, map,  map_and_invalidate, write_rectangle, copy,
        copy_rectangle,        fill, write_sub_buffer,   migrate,         discard_and_fill};
    static const cl_mem_flags flags[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};
    static _Alignas(4096) cl_int host[N];
    app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    sevens = app_ramp(&app, N, 7, 0);
    for (size_t f = 0; f < COUNT(flags); f++) {
        for (int i = 0; i < N; i++)
            host[i] = model[i] = i;
        buffer = CREATE(clCreateBuffer, app.context, flags[f], sizeof host, host);
        oracle_observe(&app, kernel, buffer, model, N);
        for (size_t i = 0; i < COUNT(updates); i++) {
            updates[i]();
            oracle_observe(&app, kernel, buffer, model, N);
        }
    }
    return 0;
}
