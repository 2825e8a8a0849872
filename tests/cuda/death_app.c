/* usage: cuda_death_app SCENE [MICROSECONDS]
 * Dies with launches in the ring. Launch N adds 1 to the first numbers of its arrays. It looks into
 * the ring to learn how far the device is, since any call that told it would drain the ring. */
#include "format/ring/ledger.h"
#include "tests/cuda/scene.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LAUNCHES = 149,
    TROUBLED = 150,
    BEHIND = 5,
    CHUNKS = 3
};

// clang-format off
static const char death_ptx[] = PTX_START
    PTX_KERNEL("stray", ".param .u64 data, .param .u32 far",
               PTX_ITEM("data") "ld.param.u32 size, [far]; mul.wide.u32 at, size, 4194304; "
               "add.u64 p, p, at; " PTX_CHANGE("add.f32 x, x, 1.0"))
    PTX_KERNEL("linger", ".param .u64 data, .param .u64 ns",
               ".reg .u64 now, end; .reg .pred early; ld.param.u64 end, [ns];\n"
               PTX_ITEM("data") "ld.global.f32 x, [p];\n"
               "mov.u64 now, %globaltimer; add.u64 end, end, now;\n"
               "WAIT: mov.u64 now, %globaltimer; setp.lt.u64 early, now, end; @early bra WAIT;\n"
               "add.f32 x, x, 1.0; st.global.f32 [p], x;");
// clang-format on

static const struct ledger_head *ledger;
static const struct ring_head *ring;
static CUfunction stray, linger;
static atomic_bool freezes, is_frozen;
static atomic_uint launched;

/* Capture's thread rests here, with no lock, whenever the ring is empty. */
int nanosleep(const struct timespec *requested_time, struct timespec *remaining)
{
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    while (freezes && strcmp(name, "clc-ring") == 0) {
        is_frozen = true;
        syscall(SYS_pause);
    }
    return (int)syscall(SYS_nanosleep, requested_time, remaining);
}

static size_t find_ring(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    size_t count = 0;
    for (char line[512], *rest; fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        if (!strstr(line, "clcapture-ring"))
            continue;
        count++;
        if (end - start == LEDGER_SIZE)
            ledger = (const void *)start;
        else
            ring = (const void *)start;
    }
    (void)fclose(maps);
    return count;
}

/* Twice the id of the launch that the device is at, plus 1 once it has swept its inputs. */
static unsigned progress(void)
{
    unsigned least = 2 * launched;
    for (size_t i = 0; i < MAX_SWEEPS; i++) {
        const struct flight *flight = &ledger->flights[i];
        uint32_t serial = (uint32_t)flight->serial, offset = flight->job;
        const struct ledger_job *job = (const void *)((const char *)ledger + offset);
        uint64_t launch = offset ? job->launch : 0;
        if (serial && launch && ring->ended[i] != serial)
            least = MIN(least, 2 * ((unsigned)launch - 1) + flight->is_output);
    }
    return least;
}

static void add(unsigned far)
{
    CUdeviceptr chunk = data + launched % CHUNKS * CLC_CHUNK_SIZE;
    cuLaunchKernel(stray, SHAPE, 0, stream, (void *[]){&chunk, &far}, NULL);
    launched++;
}

static void wait_for(uint64_t ns)
{
    launch(linger, (void *[]){&data, &ns});
    launched++;
}

/* A kernel's first launches wait, so that their memory can be searched for pointers. Nothing ever
 * writes the array's last chunk. */
static void warm_up(void)
{
    CHECK(cuModuleLoadData(&module, death_ptx));
    stray = function(module, "stray");
    linger = function(module, "linger");
    CHECK(cuMemAlloc_v2(&data, (CHUNKS + 1) * CLC_CHUNK_SIZE));
    CHECK(cuMemsetD8_v2(data, 0, CHUNKS * CLC_CHUNK_SIZE));
    for (int i = 0; i < 3; i++)
        wait_for(0);
    for (int i = 0; i < 9; i++)
        add(0);
    CHECK(cuCtxSynchronize());
    if (find_ring() != 2)
        exit(3);
}

/* The ring's thread takes nothing of the launches from the 20th on. */
static void run_ahead(void)
{
    warm_up();
    freezes = true;
    while (launched < 20)
        add(0);
    wait_for(20000000);
    while (!is_frozen)
        usleep(1000);
    while (launched < LAUNCHES)
        add(0);
}

static void await_device(unsigned wanted)
{
    while (progress() < wanted)
        usleep(1000);
}

static void finishes(void)
{
    run_ahead();
    await_device(2 * LAUNCHES);
}

static void killed(void)
{
    finishes();
    (void)raise(SIGKILL);
}

static void aborts(void)
{
    finishes();
    abort();
}

static void quits(void)
{
    finishes();
    _exit(0);
}

static void replaced(void)
{
    finishes();
    execlp("true", "true", NULL);
}

static void closes_all(void)
{
    finishes();
    closefrom(STDERR_FILENO + 1);
    _exit(0);
}

/* The child outlives the launcher. */
static void forks(void)
{
    finishes();
    pid_t launcher = getppid();
    if (fork() == 0) {
        closefrom(0);
        while (kill(launcher, 0) == 0)
            usleep(10000);
    }
    _exit(0);
}

static void scribbles(void)
{
    finishes();
    memset((void *)(ledger + 1), 0xab, 4096);
    _exit(0);
}

/* The slow launch keeps the app from learning of the fault in its next calls. */
static void faults(void)
{
    run_ahead();
    wait_for(300000000);
    add(1 << 18);
    for (int i = 0; i < BEHIND; i++)
        add(0);
    await_device(2 * TROUBLED + 1);
    (void)raise(SIGKILL);
}

static void hangs(void)
{
    run_ahead();
    wait_for(0);
    wait_for(UINT64_C(3600000000000));
    await_device(2 * TROUBLED + 1);
    (void)raise(SIGKILL);
}

/* Says how many launches have surely ended. */
static void *kill_later(void *unused)
{
    usleep((useconds_t)factor);
    printf("%u\n", progress() / 2);
    (void)fflush(stdout);
    kill(getpid(), SIGKILL);
    return unused;
}

static void any_moment(void)
{
    pthread_t thread;
    warm_up();
    pthread_create(&thread, NULL, kill_later, NULL);
    for (;;)
        add(0);
}

/* Each context has a ring of its own. */
static void many_contexts(void)
{
    for (int i = 0; i < 3; i++) {
        warm_up();
        CHECK(cuDevicePrimaryCtxRelease_v2(0));
        CHECK(cuDevicePrimaryCtxRetain(&context, 0));
        CHECK(cuCtxSetCurrent(context));
    }
    puts("ready");
    (void)fflush(stdout);
    (void)getchar();
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(killed),     SCENE(aborts),     SCENE(quits),     SCENE(replaced),
        SCENE(closes_all), SCENE(forks),      SCENE(scribbles), SCENE(faults),
        SCENE(hangs),      SCENE(any_moment), SCENE(finishes),  SCENE(many_contexts)};
    return play(argc, argv, scenes, CLC_COUNT(scenes));
}
