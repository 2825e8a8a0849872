/* Creates buffers, sub-buffers, images and SVM, and releases them while commands may use them. */
#include "tests/random_programs/play.h"

struct memory memories[MEMORIES];

static void release(const struct place *place)
{
    struct memory *memory = &memories[place->memory];
    struct waits waits = {0};
    follow(&waits, place, true);
    if (memory->svm) {
        wait_for(&waits);
        clSVMFree(app.context, memory->svm);
    }
    for (size_t view = VIEWS; view-- > 0;)
        if (memory->views[view])
            CHECK(clReleaseMemObject(memory->views[view]));
    *memory = (struct memory){0};
    note_access((struct node){0}, place, true);
}

bool memory_create(const struct place *place, const uint32_t *words)
{
    struct memory *memory = &memories[place->memory];
    size_t size = program.rows * ROW * WORD;
    release(place);
    if (kind_of(place) > IMAGE) {
        cl_svm_mem_flags grain = kind_of(place) == FINE_SVM ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
        memory->svm = clSVMAlloc(app.context, CL_MEM_READ_WRITE | grain, size, 0);
        EXPECT(memory->svm);
        return false;
    }
    cl_mem_flags flags =
        (below(&style, 4) ? 0 : CL_MEM_ALLOC_HOST_PTR) | (words ? CL_MEM_COPY_HOST_PTR : 0);
    void *host = (void *)words;
    if (below(&style, 4) == 0 && words) {
        /* Commands may outlive the release, so the arrays last until the end. */
        static _Alignas(4096) uint32_t arrays[MAX_OPERATIONS][MAX_WORDS];
        static size_t used;
        flags = CL_MEM_USE_HOST_PTR;
        host = memcpy(arrays[used++], words, size);
    }
    if (kind_of(place) == IMAGE) {
        cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
        cl_image_desc shape = {
            .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = ROW, .image_height = program.rows};
        memory->views[WHOLE] = CREATE(clCreateImage, app.context, flags, &format, &shape, host);
        return true;
    }
    memory->views[WHOLE] = CREATE(clCreateBuffer, app.context, flags, size, host);
    for (unsigned view = WHOLE + 1; view < VIEWS; view++) {
        cl_buffer_region part = {view_start(&program, view) * WORD,
                                 view_size(&program, view) * WORD};
        memory->views[view] =
            CREATE(clCreateSubBuffer, memory->views[WHOLE], 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
    }
    return true;
}
