/* steps STEP...: does what its arguments say, in order, so that a test can script a process.
 * A step is NAME or NAME=NUMBER; the table at the end lists them. Each line of output is flushed.
 */
#include "tests/apps/support/app.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ITEMS 64

static struct app app;
static cl_kernel kernel;
static cl_mem out, in;
static long launched;
static size_t elements = ITEMS;
static char *self, **next;

static void ask_platforms(long unused)
{
    (void)unused;
    cl_uint count;
    CHECK(clGetPlatformIDs(0, NULL, &count));
}

static void set_elements(long count)
{
    elements = (size_t)count;
}

static void prepare(void)
{
    if (kernel)
        return;
    app = app_open();
    kernel = app_scale_add(&app);
    out = app_ramp(&app, ITEMS, 0, 0);
    in = app_ramp(&app, elements, 0, 1);
    app_scale_add_args(kernel, out, in, 1);
}

/* Fills what the kernel does not read with bytes that neither compress nor repeat. */
static void upload_noise(void)
{
    static uint32_t state = 1;
    size_t count = elements - ITEMS;
    uint32_t *noise = malloc(count * sizeof(*noise));
    EXPECT(noise);
    for (size_t i = 0; i < count; i++)
        noise[i] = state = state * 1664525 + 1013904223;
    CHECK(clEnqueueWriteBuffer(app.queue, in, CL_TRUE, ITEMS * sizeof(*noise),
                               count * sizeof(*noise), noise, 0, NULL, NULL));
    free(noise);
}

static void launch(long count)
{
    prepare();
    for (long i = 0; i < count; i++) {
        if (elements > ITEMS)
            upload_noise();
        app_launch(&app, kernel, ITEMS);
        app_expect_ramp(&app, out, ITEMS, 0, (cl_int)++launched);
        printf("finished %ld\n", launched);
    }
}

/* 0 makes the kernel write through a null pointer, and 1 makes it spin for ever. */
static void launch_faulty(long hang)
{
    prepare();
    cl_kernel faulty = app_kernel(&app,
                                  "kernel void faulty(volatile global int *flag, ulong address) {"
                                  "    while (*flag) {}"
                                  "    *(volatile global int *)address = 1;"
                                  "}",
                                  "faulty");
    cl_mem flag = app_ramp(&app, 1, (cl_int)hang, 0);
    cl_ulong address = 0;
    ARG(faulty, 0, flag);
    ARG(faulty, 1, address);
    puts("launching");
    app_launch(&app, faulty, 1);
    CHECK(clFinish(app.queue));
}

/* Blocks inside of a call for ever. */
static void block(long unused)
{
    (void)unused;
    prepare();
    cl_event never = CREATE(clCreateUserEvent, app.context);
    puts("blocking");
    CHECK(clWaitForEvents(1, &never));
}

static void say_pid(long unused)
{
    (void)unused;
    printf("pid %d\n", getpid());
}

static void read_line(long unused)
{
    (void)unused;
    for (char byte = 0; byte != '\n' && read(STDIN_FILENO, &byte, 1) == 1;) {
    }
}

static void wait_for(pid_t child)
{
    int status;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

/* A child does the next `count` steps and exits; then this process goes on after them. */
static void fork_child(long count)
{
    pid_t child = fork();
    if (child == 0) {
        next[count] = NULL;
        return;
    }
    wait_for(child);
    next += count;
}

static void spawn_child(long count)
{
    char *after = next[count];
    pid_t child;
    next[-1] = self;
    next[count] = NULL;
    EXPECT(posix_spawn(&child, self, NULL, NULL, next - 1, environ) == 0);
    wait_for(child);
    next += count;
    *next = after;
}

static void exec_rest(long unused)
{
    (void)unused;
    next[-1] = self;
    EXPECT(execv(self, next - 1) == 0);
}

static void become_daemon(long unused)
{
    (void)unused;
    if (fork() != 0)
        _exit(0);
    setsid();
}

/* For each line of input, a child does the remaining steps. That spares each the time it takes to
 * load the driver, which is loaded here but not started. */
static void serve(long unused)
{
    (void)unused;
    EXPECT(dlopen("libpocl.so.2", RTLD_NOW));
    for (char byte; read(STDIN_FILENO, &byte, 1) == 1;) {
        pid_t child = fork();
        if (child == 0)
            return;
        EXPECT(waitpid(child, NULL, 0) == child);
        puts("gone");
    }
    exit(0);
}

/* Then opens files of its own, which get the numbers of the closed ones. */
static void close_all(long files)
{
    closefrom(3);
    for (long i = 0; i < files; i++)
        EXPECT(open("own-file", O_RDWR | O_CREAT, 0600) >= 0);
}

static void leave_directory(long unused)
{
    (void)unused;
    EXPECT(chdir("/") == 0);
}

static void limit_files(long bytes)
{
    EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)bytes, (rlim_t)bytes}) == 0);
}

static void raise_signal(long number)
{
    EXPECT(raise((int)number) == 0);
}

static void exit_at_once(long status)
{
    _exit((int)status);
}

static const struct {
    const char *name;
    void (*run)(long number);
} steps[] = {
    {"platforms", ask_platforms}, {"elements", set_elements}, {"launch", launch},
    {"faulty", launch_faulty},    {"block", block},           {"pid", say_pid},
    {"read", read_line},          {"fork", fork_child},       {"spawn", spawn_child},
    {"exec", exec_rest},          {"daemon", become_daemon},  {"serve", serve},
    {"close", close_all},         {"chdir", leave_directory}, {"limit", limit_files},
    {"raise", raise_signal},      {"_exit", exit_at_once},
};

int main(int argc, char **argv)
{
    (void)argc;
    EXPECT(setvbuf(stdout, NULL, _IOLBF, 0) == 0);
    EXPECT(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
    self = argv[0];
    for (next = argv + 1; *next;) {
        char *number = *next++;
        const char *name = strsep(&number, "=");
        size_t i = 0;
        while (i < COUNT(steps) && strcmp(steps[i].name, name) != 0)
            i++;
        EXPECT(i < COUNT(steps));
        steps[i].run(number ? strtol(number, NULL, 10) : 0);
    }
    return 0;
}
