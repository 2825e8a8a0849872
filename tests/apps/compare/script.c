/* Runs the commands on stdin, one a line, so that a test can make two runs differ in any way.
 *
 *     program FILE [OPTIONS...]           buffer NAME FILE          fresh NAME SIZE
 *     write NAME OFFSET FILE              sub NAME BUFFER OFFSET SIZE
 *     image NAME ORDER TYPE WIDTH HEIGHT FILE
 *     view NAME ORDER TYPE WIDTH HEIGHT BUFFER PITCH
 *     svm NAME FILE                       point NAME OFFSET TARGET OFFSET
 *     reach NAME                          (the next launch uses it through a stored pointer)
 *     launch KERNEL COUNT[/GROUP] ARGUMENTS...   (each a NAME, an SVM NAME+OFFSET or an int)
 *     read NAME OFFSET SIZE               copy SOURCE OFFSET TARGET OFFSET SIZE
 *     rect NAME X Y WIDTH HEIGHT PITCH    (reads bytes of a buffer, or pixels of an image)
 *     crop NAME X Y WIDTH HEIGHT PITCH TARGET   (copies them to a buffer's start)
 *     map NAME FLAGS OFFSET SIZE [FILE]   (puts the file's bytes there; flag 8: not blocking)
 *     fine NAME SIZE [FILE]               (fine-grained SVM, where the host puts the file)
 *     fill NAME BYTE SIZE                 (of SVM)      pinned NAME SIZE
 *     scatter NAME X PITCH                (reads two rows of 8 bytes to there)
 *     lend NAME FILE                      (a buffer on a host array)
 *     heap NAME SIZE                      (system SVM)
 *     junk BYTE                           (new memory holds it)
 *     thread NUMBER                       (runs the commands that follow)
 *     exit STATUS                         raise SIGNAL */
#include "tests/apps/support/app.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#define MAX_WORDS 32
#define MAX_THREADS 4

struct memory {
    char name[32];
    cl_mem object;
    char *pointer;
    bool is_image;
};

static struct app app;
static cl_program program;
static struct memory memories[256];
static size_t memory_count, reached_count;
static void *reached[MAX_WORDS];
static char *contents;

static size_t number(const char *word)
{
    EXPECT(word);
    return strtoul(word, NULL, 0);
}

/* Fills `contents`, and gives its size. */
static size_t load(const char *path)
{
    EXPECT(path);
    FILE *file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    free(contents);
    contents = calloc(size + 1, 1);
    EXPECT(contents && fseek(file, 0, SEEK_SET) == 0 && fread(contents, 1, size, file) == size);
    fclose(file);
    return size;
}

static struct memory *named(const char *word)
{
    EXPECT(word);
    size_t length = strcspn(word, "+");
    for (size_t i = 0; i < memory_count; i++)
        if (strlen(memories[i].name) == length && strncmp(memories[i].name, word, length) == 0)
            return &memories[i];
    EXPECT(memory_count < COUNT(memories));
    snprintf(memories[memory_count].name, sizeof memories[0].name, "%s", word);
    return &memories[memory_count++];
}

static void build(char **words)
{
    char options[512] = "";
    load(words[1]);
    for (char **word = words + 2; *word; word++)
        snprintf(options + strlen(options), sizeof options - strlen(options), "%s%s",
                 *options ? " " : "", *word);
    if (program)
        CHECK(clReleaseProgram(program));
    program = app_program(&app, contents, options);
}

static cl_mem image(char **words, bool view)
{
    cl_image_format format = {(cl_uint)number(words[2]), (cl_uint)number(words[3])};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = number(words[4]),
                           .image_height = number(words[5])};
    if (view) {
        shape.buffer = named(words[6])->object;
        shape.image_row_pitch = number(words[7]);
    } else {
        load(words[6]);
    }
    return CREATE(clCreateImage, app.context, view ? 0 : CL_MEM_COPY_HOST_PTR, &format, &shape,
                  view ? NULL : contents);
}

static void store(char *address, const void *data, size_t size)
{
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, address, data, size, 0, NULL, NULL));
}

static void launch(char **words)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, words[1]);
    for (cl_uint i = 0; words[i + 3]; i++) {
        const char *word = words[i + 3], *plus = strchr(word, '+');
        cl_int value = (cl_int)number(word);
        if (*word <= '9')
            ARG(kernel, i, value);
        else if (named(word)->object)
            CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &named(word)->object));
        else
            CHECK(clSetKernelArgSVMPointer(kernel, i,
                                           named(word)->pointer + (plus ? number(plus) : 0)));
    }
    if (reached_count)
        CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                  reached_count * sizeof(void *), reached));
    reached_count = 0;
    size_t count = number(words[2]),
           group = strchr(words[2], '/') ? number(strchr(words[2], '/') + 1) : 1;
    CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &count, &group, 0, NULL, NULL));
    CHECK(clFinish(app.queue));
    CHECK(clReleaseKernel(kernel));
}

static void change_memory(const char *command, struct memory *memory, char **words)
{
    if (strcmp(command, "buffer") == 0) {
        size_t size = load(words[2]);
        memory->object = app_buffer(&app, size, contents);
    } else if (strcmp(command, "fresh") == 0 || strcmp(command, "pinned") == 0) {
        memory->object =
            CREATE(clCreateBuffer, app.context, *command == 'p' ? CL_MEM_ALLOC_HOST_PTR : 0,
                   number(words[2]), NULL);
    } else if (strcmp(command, "fill") == 0) {
        CHECK(clEnqueueSVMMemFill(app.queue, memory->pointer, &(char){(char)number(words[2])}, 1,
                                  number(words[3]), 0, NULL, NULL));
        CHECK(clFinish(app.queue));
    } else if (strcmp(command, "write") == 0) {
        size_t size = load(words[3]);
        CHECK(clEnqueueWriteBuffer(app.queue, memory->object, CL_TRUE, number(words[2]), size,
                                   contents, 0, NULL, NULL));
    } else if (strcmp(command, "sub") == 0) {
        cl_buffer_region region = {number(words[3]), number(words[4])};
        memory->object = CREATE(clCreateSubBuffer, named(words[2])->object, 0,
                                CL_BUFFER_CREATE_TYPE_REGION, &region);
    } else if (strcmp(command, "image") == 0 || strcmp(command, "view") == 0) {
        memory->object = image(words, *command == 'v');
        memory->is_image = true;
    } else if (strcmp(command, "svm") == 0) {
        size_t size = load(words[2]);
        memory->pointer = clSVMAlloc(app.context, CL_MEM_READ_WRITE, size, 0);
        store(memory->pointer, contents, size);
    } else if (strcmp(command, "fine") == 0) {
        memory->pointer =
            clSVMAlloc(app.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, number(words[2]), 0);
        size_t size = words[3] ? load(words[3]) : 0;
        memcpy(memory->pointer, contents, size);
    } else if (strcmp(command, "lend") == 0) {
        size_t size = load(words[2]);
        memory->pointer = memcpy(malloc(size + 1), contents, size);
        memory->object =
            CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, size, memory->pointer);
    } else if (strcmp(command, "heap") == 0) {
        memory->pointer = calloc(1, number(words[2]) + 1);
    } else if (strcmp(command, "point") == 0) {
        char *target = named(words[3])->pointer + number(words[4]);
        store(memory->pointer + number(words[2]), &target, sizeof target);
    } else {
        EXPECT(strcmp(command, "reach") == 0 && reached_count < MAX_WORDS);
        reached[reached_count++] = memory->pointer;
    }
}

static void transfer_box(const struct memory *memory, char **words, void *host)
{
    size_t origin[3] = {number(words[2]), number(words[3])}, zero[3] = {0};
    size_t region[] = {number(words[4]), number(words[5]), 1}, pitch = number(words[6]);
    cl_mem source = memory->object, target = words[7] ? named(words[7])->object : NULL;
    if (target && memory->is_image)
        CHECK(clEnqueueCopyImageToBuffer(app.queue, source, target, origin, region, 0, 0, NULL,
                                         NULL));
    else if (target)
        CHECK(clEnqueueCopyBufferRect(app.queue, source, target, origin, zero, region, pitch, 0, 0,
                                      0, 0, NULL, NULL));
    else if (memory->is_image)
        CHECK(clEnqueueReadImage(app.queue, source, CL_TRUE, origin, region, 0, 0, host, 0, NULL,
                                 NULL));
    else
        CHECK(clEnqueueReadBufferRect(app.queue, source, CL_TRUE, origin, zero, region, pitch, 0, 0,
                                      0, host, 0, NULL, NULL));
}

static void map(const struct memory *memory, char **words)
{
    size_t flags = number(words[2]);
    void *mapped = CREATE(clEnqueueMapBuffer, app.queue, memory->object, flags < 8, flags % 8,
                          number(words[3]), number(words[4]), 0, NULL, NULL);
    if (flags >= 8)
        CHECK(clFinish(app.queue));
    size_t size = words[5] ? load(words[5]) : 0;
    memcpy(mapped, contents, size);
    CHECK(clEnqueueUnmapMemObject(app.queue, memory->object, mapped, 0, NULL, NULL));
}

static bool is(char **words, const char *command)
{
    return strcmp(words[0], command) == 0;
}

static void run(char **words)
{
    static char host[1 << 20];
    if (is(words, "program"))
        build(words);
    else if (is(words, "launch"))
        launch(words);
    else if (is(words, "junk"))
        mallopt(M_PERTURB, 255 - (int)number(words[1]));
    else if (is(words, "exit"))
        exit((int)number(words[1]));
    else if (is(words, "raise"))
        raise((int)number(words[1]));
    else if (is(words, "read") && !named(words[1])->object)
        store(host, named(words[1])->pointer + number(words[2]), number(words[3]));
    else if (is(words, "read"))
        CHECK(clEnqueueReadBuffer(app.queue, named(words[1])->object, CL_TRUE, number(words[2]),
                                  number(words[3]), host, 0, NULL, NULL));
    else if (is(words, "copy") && !named(words[1])->object)
        store(named(words[3])->pointer + number(words[4]),
              named(words[1])->pointer + number(words[2]), number(words[5]));
    else if (is(words, "copy"))
        CHECK(clEnqueueCopyBuffer(app.queue, named(words[1])->object, named(words[3])->object,
                                  number(words[2]), number(words[4]), number(words[5]), 0, NULL,
                                  NULL));
    else if (is(words, "rect") || is(words, "crop"))
        transfer_box(named(words[1]), words, host);
    else if (is(words, "scatter"))
        CHECK(clEnqueueReadBufferRect(app.queue, named(words[1])->object, CL_TRUE, (size_t[3]){0},
                                      (size_t[3]){number(words[2])}, (size_t[]){8, 2, 1}, 16, 0,
                                      number(words[3]), 0, host, 0, NULL, NULL));
    else if (is(words, "map"))
        map(named(words[1]), words);
    else
        change_memory(words[0], named(words[1]), words);
}

static sem_t turns[MAX_THREADS];
static bool started[MAX_THREADS] = {true};

/* One thread at a time reads commands, until one of them hands the turn on. */
static void *take_turns(void *turn)
{
    for (char line[1024]; sem_wait(turn) == 0 && fgets(line, sizeof line, stdin);) {
        char *words[MAX_WORDS + 1] = {strtok(line, " \n")};
        for (size_t i = 1; i < MAX_WORDS && words[i - 1]; i++)
            words[i] = strtok(NULL, " \n");
        size_t next = (size_t)((sem_t *)turn - turns);
        if (words[0] && words[1] && is(words, "thread"))
            next = number(words[1]) % MAX_THREADS;
        else if (words[0] && words[1])
            run(words);
        pthread_t thread;
        EXPECT(started[next] || pthread_create(&thread, NULL, take_turns, &turns[next]) == 0);
        started[next] = true;
        sem_post(&turns[next]);
    }
    free(contents);
    exit(0);
}

int main(void)
{
    app = app_open();
    for (size_t i = 0; i < MAX_THREADS; i++)
        sem_init(&turns[i], 0, i == 0);
    take_turns(&turns[0]);
    return 1;
}
