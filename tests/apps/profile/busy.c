/* busy SCENE [MILLISECONDS]: spends known amounts of processor time in known functions. */
#include "tests/apps/support/app.h"

#include <clcapture/markers.h>
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double budget = 0.2;
static volatile double sink;
static volatile sig_atomic_t signals_seen;

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

__attribute__((noinline)) static void compute(int rounds)
{
    double value = 1;
    for (int i = 0; i < rounds; i++)
        value = value * 0.999 + 1;
    sink = value;
}

/* A function that computes for its share of the budget. */
#define WORKER(name)                                                                               \
    __attribute__((noinline)) static void name(double share)                                       \
    {                                                                                              \
        for (double end = thread_seconds() + share * budget; thread_seconds() < end;)              \
            compute(1000000 + __LINE__);                                                           \
    }

WORKER(seventy)
WORKER(thirty)
WORKER(in_thread)
WORKER(in_child)
WORKER(while_paused)
WORKER(while_device_idles)

static void split(void)
{
    seventy(0.7);
    thirty(0.3);
}

/* A fixed amount of work, for timing: about the budget on a 3 GHz processor. */
static void fixed(void)
{
    for (int i = 0; i < (int)(budget * 4000); i++)
        compute(100000);
}

static void *run_thread(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    in_thread(1);
    EXPECT(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0);
    return unused;
}

static void wait_for(pid_t child)
{
    int status;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

/* The main thread ends first, and the process with its last thread. */
static void family(void)
{
    pid_t child = fork();
    if (child == 0) {
        in_child(1);
        exit(0);
    }
    wait_for(child);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, run_thread, NULL) == 0);
    pthread_exit(NULL);
}

static void paused(void)
{
    for (int i = 0; i < 10; i++) {
        clcapture_pause();
        while_paused(0.05);
        clcapture_resume();
        seventy(0.1);
    }
}

static void count_signal(int number)
{
    (void)number;
    signals_seen++;
}

/* Takes the signals that a sampler might, one after another, and makes calls that they would end.
 */
static void signals(void)
{
    signal(SIGPROF, count_signal);
    for (int number = SIGRTMAX; number > SIGRTMAX - 12; number--) {
        struct sigaction old;
        EXPECT(sigaction(number, &(struct sigaction){.sa_handler = count_signal}, &old) == 0);
        EXPECT(old.sa_handler == SIG_DFL);
        thirty(0.03);
        EXPECT(raise(number) == 0);
    }
    for (int i = 0; i < 50; i++) {
        seventy(0.02);
        EXPECT(nanosleep(&(struct timespec){0, 100000}, NULL) == 0 && poll(NULL, 0, 1) == 0);
    }
    EXPECT(signals_seen == 12);
}

static void *churn(void *unused)
{
    for (size_t size = 1;; size = size * 31 % 200003) {
        void *volatile block = malloc(size);
        free(block);
        void *library = size % 16 ? NULL : dlopen("libanl.so.1", RTLD_NOW);
        EXPECT(!library || dlclose(library) == 0);
    }
    return unused;
}

/* Forks, and then exits, while another thread is inside malloc and dlopen. */
static void hazards(void)
{
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, churn, NULL) == 0);
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        if (child == 0) {
            in_child(0.02);
            _exit(0);
        }
        thirty(0.02);
        wait_for(child);
    }
}

static void device(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(kernel, app_ramp(&app, 64, 0, 0), app_ramp(&app, 64, 0, 1), 1);
    for (int i = 0; i < 4; i++) {
        app_launch(&app, kernel, 64);
        CHECK(clFinish(app.queue));
        while_device_idles(0.25);
    }
    app_launch(&app, kernel, 64);
    CHECK(clFinish(app.queue));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = {{"split", split},   {"fixed", fixed},     {"family", family},
                  {"paused", paused}, {"signals", signals}, {"hazards", hazards},
                  {"device", device}};
    EXPECT(argc > 1);
    if (argc > 2)
        budget = atof(argv[2]) / 1000;
    size_t scene = 0;
    while (strcmp(argv[1], scenes[scene].name) != 0)
        EXPECT(++scene < COUNT(scenes));
    scenes[scene].run();
    return 0;
}
