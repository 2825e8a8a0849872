/* usage: labels STEP...
 * Labels arrays in one SVM allocation of 4 KiB. A place is in bytes, and a list has commas.
 *     label|new PLACE NAME TYPE SHAPE STRIDES    "-" is NULL
 *     launch PLACE PLACE                         the second pointer is inside a struct
 *     fill PLACE
 *     renew                                      frees the allocation, and makes another
 */
#include "clcapture/markers.h"
#include "tests/apps/support/app.h"

static const char source[] =
    "struct view { int n; global float *p; };\n"
    "kernel void bump(global float *x, struct view y) { x[1] = y.p[0] + 1; }";

static const char *text_or_null(const char *word)
{
    return strcmp(word, "-") ? word : NULL;
}

static size_t read_list(char *word, int64_t *numbers)
{
    size_t count = 0;
    for (char *at = word; text_or_null(word) && *at; at += *at == ',')
        numbers[count++] = strtoll(at, &at, 10);
    return count;
}

static char *new_pool(const struct app *app)
{
    char *pool = clSVMAlloc(app->context, CL_MEM_READ_WRITE, 4096, 0);
    float ramp[1024];
    for (size_t i = 0; i < COUNT(ramp); i++)
        ramp[i] = (float)i;
    CHECK(clEnqueueSVMMemcpy(app->queue, CL_TRUE, pool, ramp, sizeof ramp, 0, NULL, NULL));
    return pool;
}

int main(int argc, char **argv)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "bump");
    char *pool = new_pool(&app);
    for (char **word = argv + 1; word < argv + argc;) {
        const char *step = *word++;
        size_t place = strcmp(step, "renew") ? strtoul(*word++, NULL, 10) : 0;
        if (strcmp(step, "launch") == 0) {
            struct {
                int64_t n;
                void *p;
            } view = {0, pool + strtoul(*word++, NULL, 10)};
            CHECK(clSetKernelArgSVMPointer(kernel, 0, pool + place));
            ARG(kernel, 1, view);
            app_launch(&app, kernel, 1);
        } else if (strcmp(step, "fill") == 0) {
            CHECK(clEnqueueSVMMemFill(app.queue, pool + place, &(int){0}, 4, 4, 0, NULL, NULL));
        } else if (strcmp(step, "renew") == 0) {
            clSVMFree(app.context, pool);
            pool = new_pool(&app);
        } else {
            int64_t shape[32], strides[32];
            size_t rank = read_list(word[2], shape);
            (strcmp(step, "new") ? clcapture_label : clcapture_label_new)(
                pool, place, text_or_null(word[0]), text_or_null(word[1]), rank, shape,
                read_list(word[3], strides) ? strides : NULL);
            word += 4;
        }
        CHECK(clFinish(app.queue));
    }
    return 0;
}
