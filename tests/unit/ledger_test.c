/* A drain that stops after any instruction, and is taken up again, gives the same records. */
#include "format/ring/ledger.h"
#include "tests/unit/support.h"

#include <signal.h>
#include <sys/mman.h>

enum {
    TRACKS = 2,
    CHUNKS = 3,
    JOBS = 2,
    SLOTS = 32,
    FLIGHTS = 1 + JOBS * TRACKS
};

/* What a stream would hold. As there, a record is written whole or not at all. */
struct drain {
    struct ledger ledger;
    struct written {
        atomic_bool is_there;
        struct clc_hash hashes[TRACKS];
        struct clc_change_digest change;
        struct clc_array_digest array;
    } records[JOBS][2];
};

static struct ring_entry entries[SLOTS];
static uint32_t tickets;
static struct drain first, second, expected;
static unsigned deaths, differences;

static const char *name_tree(struct ledger *ledger, const struct clc_chunk *chunks, uint64_t size,
                             bool store, struct clc_content *content)
{
    (void)ledger, (void)store;
    *content = (struct clc_content){.size = size};
    for (size_t i = 0; i < clc_chunk_count(size); i++)
        content->root.hash.low = content->root.hash.low * 31 + chunks[i].hash.low;
    return NULL;
}

static void save(struct ledger *ledger, struct ledger_job *job, enum clc_kind kind, int error)
{
    (void)error;
    struct written *record =
        &((struct drain *)ledger)->records[job->launch - 1][kind == CLC_RECORD_OUTPUTS];
    struct sums sums = ledger_sums(job);
    if (record->is_there)
        return;
    for (size_t i = 0; i < TRACKS; i++)
        record->hashes[i] = job->readings[i].content.root.hash;
    if (kind == CLC_RECORD_OUTPUTS) {
        sums_record(&sums, 0, &record->change, &(struct clc_digests){0});
        memcpy(&record->array, sums.arrays, sizeof record->array);
    }
    record->is_there = true;
}

static void drain_all(struct ledger *ledger)
{
    while (ledger->head->taken != tickets) {
        struct arrival arrival = ledger_read(ledger, ledger->head->taken);
        struct flight *ended = ledger_take(ledger, &arrival);
        if (ended)
            ended->serial = 0;
    }
}

static void arrive(uint32_t serial, uint32_t group)
{
    entries[tickets].digest.low = 1000 + tickets * tickets;
    entries[tickets].counts = tickets % 3;
    entries[tickets].tag = sweep_tag(tickets, serial, group);
    tickets++;
}

/* An allocation and an array in it. One sweep brings all, and each launch has one for each. */
static void fill(struct ledger *ledger)
{
    const uint64_t size = CHUNKS * CLC_CHUNK_SIZE;
    struct probe probe = {0, {0, size}, specials_from(0x7f800000)};
    struct sums sums = {1, 1, 1, &probe, .arrays = &(struct clc_array_digest){.size = size}};
    uint32_t tracks[TRACKS], serial = 1;
    struct flight *flight = ledger_flight(ledger, serial);
    *flight = (struct flight){.serial = serial, .count = TRACKS};
    for (uint32_t i = 0; i < TRACKS; i++) {
        tracks[i] = ledger_offset(ledger, ledger_track_new(ledger, size, NULL));
        flight->parts[i] = (struct flown){tracks[i], .first_group = i * CHUNKS};
    }
    for (uint32_t group = 0; group < TRACKS * CHUNKS; group++)
        arrive(serial, group);
    arrive(serial, SWEEP_END);
    for (uint32_t id = 0; id < JOBS; id++) {
        struct ledger_job *job = ledger_job_new(ledger, &sums, 0, NULL);
        job->launch = id + 1;
        for (uint32_t i = 0; i < TRACKS; i++) {
            job->readings[i] =
                (struct ledger_reading){tracks[i], .allocation = 7, .sweeps = 1 + id};
            flight = ledger_flight(ledger, ++serial);
            *flight = (struct flight){serial,     ledger_offset(ledger, job),
                                      true,       i + 1 == TRACKS,
                                      .count = 1, .parts = {{tracks[i], .reading = i}}};
            arrive(serial, id);
            arrive(serial, CHUNKS - 1);
            arrive(serial, SWEEP_END);
        }
    }
}

static void take_over(struct drain *to, const struct drain *from)
{
    const struct ledger_head *head = from->ledger.head;
    memcpy(to->ledger.head, head, offsetof(struct ledger_head, flights[FLIGHTS + 1]));
    memcpy(to->ledger.head + 1, head + 1, head->end - sizeof *head);
    memcpy(to->records, from->records, sizeof to->records);
    drain_all(&to->ledger);
}

static void die_here(int signal)
{
    (void)signal;
    take_over(&second, &first);
    deaths++;
    differences += memcmp((const void *)second.records, (const void *)expected.records,
                          sizeof expected.records) != 0; // NOLINT
}

static void begin(struct drain *drain)
{
    void *memory = mmap(NULL, LEDGER_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    drain->ledger =
        (struct ledger){.ring = (const void *)entries, .save_tree = name_tree, .save = save};
    ledger_begin(&drain->ledger, memory, &(struct sweep){.slot_mask = SLOTS - 1});
}

/* While the trap flag is set, the processor raises SIGTRAP after each instruction. */
static void toggle_steps(void)
{
#ifdef __x86_64__
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() ^ 0x100);
#endif
}

static void a_death_after_any_instruction_changes_no_record(void **state)
{
    (void)state;
    begin(&first);
    begin(&second);
    begin(&expected);
    fill(&first.ledger);
    assert_true(ledger_is_sound(&first.ledger, sizeof entries));
    take_over(&expected, &first);
    const struct written *last = expected.records[JOBS - 1];
    assert_true(last[1].is_there && last[1].change.delta && last[1].array.delta);
    assert_false(clc_hash_equal(last[0].hashes[0], last[1].hashes[0]));
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = die_here}, NULL);
    toggle_steps();
    drain_all(&first.ledger);
    toggle_steps();
    assert_true(deaths > 1000);
    assert_int_equal(differences, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_death_after_any_instruction_changes_no_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
