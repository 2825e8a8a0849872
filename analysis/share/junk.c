#include "analysis/share/junk.h"

#include "analysis/common/mix.h"
#include "analysis/share/fills.h"
#include "analysis/share/private.h"
#include "base/spans.h"

#include <CL/cl.h>
#include <string.h>
#include <sys/param.h>

enum {
    TWINS_OF_SHAPE = 4,
    MOST_TWINS = 12,
    SHORT_RUN = 16,   /* bytes that may be equal by chance, */
    SPARSE_RUN = 64,  /* or this many if only one is not zero */
    LONG_RUN = 4096,  /* or this many of one value among scattered runs */
    PATTERN_RUNS = 4, /* this many short runs are no accident */
    MARGIN = 2,       /* bytes at the end of a run that may have been written */
    CHANCE = 64,      /* nor is more than one equal byte in this many */
};

/* A launch that had an allocation where it could write to it, or was the first to have it. */
struct use {
    uint64_t launch, allocation;
    uint64_t of; /* for a twin: the launch that it resembles */
};

/* A shape is an argument of a kernel, with the range and the integers that say where it writes.
 * It lists its first use and its latest ones. An allocation lists its twins: the earlier uses, on
 * other allocations, of the shapes that it has had. */
struct entry {
    uint64_t first_launch, first_use; /* the second counts `const` arguments too */
    uint64_t clean_from;              /* the launch from which on it holds no junk */
    bool seen_late;     /* a launch could write to it before its first bytes were saved */
    bool asked, filled; /* see was_filled() */
    size_t count;
    struct use uses[];
};

enum knowledge {
    UNTOUCHED, /* no launch has had it, so what is as it was at first is junk */
    WEIGHED,
    SEEN_LATE, /* its first bytes may be a launch's results, or the host's data */
};

struct run {
    uint64_t offset, size, weight; /* how many of its bytes are not zero */
    uint64_t value;                /* of its scalars that are not zero, unless it is `varied` */
    bool varied;
};

static struct entry *entry_of(struct clc_junk_finder *finder, struct clc_dictionary *table,
                              uint64_t key)
{
    size_t known = table->count, room = table == &finder->shapes ? TWINS_OF_SHAPE : MOST_TWINS;
    table->value_size = sizeof(struct entry) + room * sizeof(struct use);
    struct entry *entry = clc_dictionary_add(table, &key, sizeof key);
    if (entry && table->count > known)
        entry->first_launch = entry->first_use = entry->clean_from = UINT64_MAX;
    return entry;
}

static uint64_t shape_of(const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    uint64_t hash = clc_mix_text(0, view->kernel.name);
    hash = CLC_MIX(CLC_MIX(hash, launch->global), launch->offset);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        struct clc_type type;
        if (argument->kind == CLC_ARGUMENT_VALUE &&
            clc_type_parse(clc_launch_parameter(view, i)->type, &type) &&
            clc_scalar_info(type.members[0].scalar)->class == CLC_CLASS_INTEGER)
            hash = clc_mix(hash, argument->value.data, argument->value.size);
    }
    return hash;
}

static clc_status note_use(struct clc_junk_finder *finder, uint64_t key, bool writes,
                           struct use use)
{
    struct entry *shape = entry_of(finder, &finder->shapes, key);
    struct entry *own = entry_of(finder, &finder->allocations, use.allocation);
    if (!shape || !own)
        return clc_no_memory();
    own->first_use = MIN(own->first_use, use.launch);
    if (!writes && own->first_use != use.launch)
        return clc_ok();
    if (writes && own->first_launch == UINT64_MAX) {
        own->first_launch = use.launch;
        own->seen_late = !finder->view.launch.saved;
    }
    for (size_t i = 0; i < shape->count; i++)
        if (shape->uses[i].allocation == use.allocation)
            return clc_ok();
    for (size_t i = 0; i < shape->count && own->count < MOST_TWINS; i++)
        own->uses[own->count++] =
            (struct use){shape->uses[i].launch, shape->uses[i].allocation, use.launch};
    if (shape->count == TWINS_OF_SHAPE)
        memmove(&shape->uses[1], &shape->uses[2], (--shape->count - 1) * sizeof use);
    shape->uses[shape->count++] = use;
    return clc_ok();
}

static clc_status index_launches(struct clc_junk_finder *finder, uint64_t last)
{
    struct clc_launch_view *view = &finder->view;
    for (uint64_t id;
         clc_reader_next_id(finder->reader, CLC_RECORD_LAUNCH, finder->indexed, &id) && id <= last;
         finder->indexed = id + 1) {
        /* Damage to another launch costs only its evidence. */
        if (clc_failed(clc_launch_load_brief(finder->reader, id, view)))
            continue;
        uint64_t shape = shape_of(view);
        for (size_t i = 0; i < view->launch.indirect_count; i++)
            CLC_TRY(note_use(finder, shape, true,
                             (struct use){.launch = id, .allocation = view->launch.indirect[i]}));
        for (size_t i = 0; i < view->launch.argument_count; i++) {
            const struct clc_argument *argument = &view->launch.arguments[i];
            uint64_t place[] = {i, argument->offset, argument->size};
            bool writes = !(clc_launch_parameter(view, i)->qualifiers & CL_KERNEL_ARG_TYPE_CONST);
            if (argument->allocation)
                CLC_TRY(note_use(finder, CLC_MIX(shape, place), writes,
                                 (struct use){.launch = id, .allocation = argument->allocation}));
        }
    }
    return clc_ok();
}

clc_status clc_junk_untouched(struct clc_junk_finder *finder, uint64_t launch, uint64_t allocation,
                              bool *untouched)
{
    CLC_TRY(index_launches(finder, launch));
    const struct entry *own = entry_of(finder, &finder->allocations, allocation);
    *untouched =
        own && own->first_launch >= launch && !*clc_reader_info(finder->reader)->process->derived;
    return clc_ok();
}

static bool is_zero(const struct clc_chunk *chunk, size_t size)
{
    static const uint8_t zeros[CLC_CHUNK_SIZE];
    return clc_hash_equal(chunk->hash, clc_hash_bytes(zeros, size));
}

/* Moves `offset` to the next chunk that may hold junk, or past the end. */
static clc_status next_suspect(struct clc_junk_finder *finder, const struct clc_version *version,
                               uint64_t *offset)
{
    for (; *offset < version->first.size; *offset += CLC_CHUNK_SIZE) {
        size_t index = *offset / CLC_CHUNK_SIZE, size = clc_chunk_size(version->first.size, index);
        struct clc_chunk chunk;
        if (!clc_spans_fill(version->unwritten, version->unwritten_count, *offset, size, NULL, 0))
            continue;
        CLC_TRY(clc_reader_chunks(finder->reader, &version->first, index, 1, &chunk));
        if (!is_zero(&chunk, size))
            break;
    }
    return clc_ok();
}

clc_status clc_junk_possible(struct clc_junk_finder *finder, uint64_t launch,
                             const struct clc_launch_memory *memory, bool *possible)
{
    const struct clc_version *version = &memory->before;
    *possible = false;
    /* In a copy that was made for sharing, whatever looks like junk was found not to be. */
    if (clc_is_public(clc_reader_info(finder->reader)->process) || !version->unwritten_count ||
        !clc_content_stored(&version->first))
        return clc_ok();
    struct entry *own = entry_of(finder, &finder->allocations, memory->allocation.id);
    if (!own)
        return clc_no_memory();
    uint64_t offset = 0;
    if (launch >= own->clean_from)
        return clc_ok();
    CLC_TRY(next_suspect(finder, version, &offset));
    *possible = offset < version->first.size;
    if (!*possible)
        own->clean_from = launch;
    return clc_ok();
}

struct search {
    const struct clc_junk_question *question;
    struct clc_data twins[MOST_TWINS][2]; /* before and after; with no size, the first is zeros */
    size_t twin_count, run_count;         /* the second counts runs of zeros too */
    bool host_wrote;                      /* its inputs differ where no command wrote */
    uint8_t first[CLC_CHUNK_SIZE], bytes[2][CLC_CHUNK_SIZE];
    uint8_t suspect[CLC_CHUNK_SIZE], evidence[CLC_CHUNK_SIZE];
};

static clc_status find_twins(struct clc_junk_finder *finder, struct search *search)
{
    const struct clc_junk_question *question = search->question;
    const struct clc_allocation *allocation = &question->memory->allocation;
    uint64_t launch = question->view->launch.id;
    CLC_TRY(index_launches(finder, launch));
    const struct entry *own = entry_of(finder, &finder->allocations, allocation->id);
    search->twin_count = 0;
    for (size_t i = 0; own && i < own->count && own->uses[i].of <= launch; i++) {
        if (clc_failed(clc_launch_load(finder->reader, own->uses[i].launch, &finder->view)))
            continue;
        const struct clc_launch_memory *twin =
            clc_launch_memory(&finder->view, own->uses[i].allocation);
        if (!twin || twin->allocation.size != allocation->size ||
            !clc_content_stored(&twin->before.content) || !clc_content_stored(&twin->after))
            continue;
        /* Of a new input, the host may be what wrote the same again, as it did to the twin. */
        bool is_input = own->uses[i].of == own->first_use && !clc_memory_changed(twin);
        const struct clc_content *before = is_input ? &twin->before.first : &twin->before.content;
        if (is_input ? before->size && !clc_content_stored(before)
                     : own->uses[i].of == launch && !question->after)
            continue;
        search->twins[search->twin_count][0] =
            (struct clc_data){finder->reader, .content = *before};
        search->twins[search->twin_count++][1] =
            (struct clc_data){finder->reader, .content = twin->after};
    }
    return clc_ok();
}

/* The start of the next scalar that has a suspect byte, or `size`. */
static size_t next_suspect_unit(const struct search *search, size_t at, size_t size, size_t unit)
{
    if (at >= size || search->suspect[at])
        return at;
    const uint8_t *found = memchr(search->suspect + at, 1, size - at);
    return found ? (size_t)(found - search->suspect) / unit * unit : size;
}

/* A scalar was written where some twin changed it, and some twin left this very value. */
static clc_status clear_by_twins(struct search *search, uint64_t offset, size_t size)
{
    size_t scalar = search->question->unit, unit = scalar < 4 ? 4 : scalar;
    memset(search->evidence, 0, size);
    for (size_t twin = 0; twin < search->twin_count && memchr(search->suspect, 1, size); twin++) {
        memset(search->bytes[0], 0, size);
        for (size_t i = !search->twins[twin][0].content.size; i < 2; i++)
            CLC_TRY(clc_data_read(&search->twins[twin][i], offset, NULL, search->bytes[i]));
        for (size_t at = 0; (at = next_suspect_unit(search, at, size, unit)) + unit <= size;
             at += unit) {
            bool same = memcmp(search->first + at, search->bytes[1] + at, unit) == 0;
            /* A word of bytes may hold the last that were written and the first that were not. */
            for (size_t i = at; i < at + unit; i += scalar) {
                search->evidence[i] |=
                    (memcmp(search->bytes[0] + i, search->bytes[1] + i, scalar) != 0) | same << 1;
                if (search->evidence[i] == 3)
                    memset(search->suspect + i, 0, scalar);
            }
        }
    }
    return clc_ok();
}

/* A pointer shares its upper bytes with those that the heap held. */
static void clear_pointers(struct search *search, size_t size)
{
    const struct clc_launch_view *view = search->question->view;
    uint64_t word;
    for (size_t at = 0;
         search->question->memory->allocation.address &&
         (at = next_suspect_unit(search, at, size, sizeof word)) + sizeof word <= size;
         at += sizeof word) {
        memcpy(&word, search->bytes[0] + at, sizeof word);
        for (size_t i = 0; memchr(search->suspect + at, 0, sizeof word) && i < view->memory_count;
             i++)
            if (word - view->memory[i].allocation.address <= view->memory[i].allocation.size &&
                view->memory[i].allocation.address)
                memset(search->suspect + at, 0, sizeof word);
    }
}

static clc_status search_chunk(struct clc_junk_finder *finder, struct search *search,
                               uint64_t offset, struct clc_buffer *runs)
{
    const struct clc_junk_question *question = search->question;
    const struct clc_version *version = &question->memory->before;
    const struct clc_data *sides[] = {question->before, question->after};
    size_t size = clc_chunk_size(version->first.size, offset / CLC_CHUNK_SIZE);
    CLC_TRY(clc_data_read(&(struct clc_data){finder->reader, .content = version->first}, offset,
                          NULL, search->first));
    memset(search->suspect, 0, size);
    clc_spans_fill(version->unwritten, version->unwritten_count, offset, size, search->suspect, 1);
    for (size_t side = 0; side < 2 && sides[side]; side++) {
        if (clc_content_equal(&sides[side]->content, &version->first))
            continue;
        CLC_TRY(clc_data_read(sides[side], offset, NULL, search->bytes[0]));
        for (size_t i = 0; i < size; i++) {
            bool same = search->bytes[0][i] == search->first[i];
            search->host_wrote |= !side && !same && search->suspect[i];
            search->suspect[i] &= same;
        }
        clear_pointers(search, size);
    }
    CLC_TRY(clear_by_twins(search, offset, size));
    for (size_t at = 0, unit = question->unit;
         (at = next_suspect_unit(search, at, size, unit)) < size; at += unit) {
        struct run next = {offset + at, size - at < unit ? size - at : unit, .weight = 0};
        if (memchr(search->suspect + at, 0, next.size))
            continue;
        for (size_t i = 0; i < next.size; i++)
            next.weight += search->first[at + i] != 0;
        memcpy(&next.value, search->first + at, next.size);
        struct run *last = runs->size ? (struct run *)(void *)(runs->data + runs->size) - 1 : NULL;
        bool follows = last && last->offset + last->size == next.offset;
        search->run_count += !follows;
        if (follows)
            *last = (struct run){last->offset, last->size + next.size, last->weight + next.weight,
                                 last->value ? last->value : next.value,
                                 last->varied ||
                                     (last->value && next.value && last->value != next.value)};
        else if (last && !last->weight)
            *last = next;
        else
            clc_buffer_append(runs, &next, sizeof next);
    }
    return clc_buffer_status(runs);
}

static bool is_at_edge(const struct clc_version *version, const struct run *run)
{
    for (size_t i = 0; i < version->unwritten_count; i++) {
        const struct clc_span *span = &version->unwritten[i];
        if (run->offset == span->offset || run->offset + run->size == span->offset + span->size)
            return true;
    }
    return false;
}

/* Whether it is a whole number of rows, of a length that the launch is told. */
static bool ends_a_row(const struct clc_launch *launch, uint64_t edge)
{
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_bytes *value = &launch->arguments[i].value;
        uint64_t length = 0;
        memcpy(&length, value->size ? value->data : (void *)&edge,
               value->size <= sizeof length ? value->size : 0);
        if (length >= SPARSE_RUN && edge % length == 0)
            return true;
    }
    return false;
}

/* The written byte next to junk equals the junk under it once in 256 times. A golden can afford
 * that doubt only where the edge gives cause: it is one byte short of a word, or one of many odd
 * ones. `written` is how far the written bytes reach into their word. */
static uint64_t margin_at(const struct clc_junk_finder *finder,
                          const struct clc_junk_question *question, uint64_t edge, uint64_t written,
                          size_t long_runs)
{
    bool odd = written == 3 || (written && long_runs >= PATTERN_RUNS);
    bool suspect = !finder->decisive || (odd && !ends_a_row(&question->view->launch, edge));
    if (!suspect || is_at_edge(&question->memory->before, &(struct run){.offset = edge}))
        return 0;
    return finder->decisive && written == 3 ? 1 : MARGIN;
}

/* Runs of one value, such as the 255 of a mask, may be long by chance. Where they lie scattered, as
 * the padding of rows does not, a kernel may have written them, and they give nothing away. */
static bool has_scattered_plain_runs(const struct run *runs, size_t count)
{
    size_t plain = 0, irregular = 0;
    uint64_t size = 0;
    for (const struct run *run = runs; run < runs + count; run++) {
        if (run->varied || run->weight < 2)
            continue;
        plain++;
        irregular += run->size > size + MARGIN || run->size + MARGIN < size;
        size = run->size;
    }
    return irregular >= PATTERN_RUNS && irregular > plain / 4;
}

static void judge(const struct clc_junk_finder *finder, const struct search *search,
                  const struct clc_buffer *list, enum knowledge known, struct clc_buffer *junk,
                  struct clc_buffer *doubtful)
{
    const struct clc_junk_question *question = search->question;
    const struct clc_version *version = &question->memory->before;
    const struct run *runs = (const void *)list->data;
    size_t count = list->size / sizeof *runs, telling = 0, short_bytes = 0, long_runs = 0;
    uint64_t regular = 0, stride = 0, last = 0;
    for (size_t i = 0; i < count; i++) {
        if (runs[i].weight > 1 && runs[i].size >= 4 && runs[i].size < SHORT_RUN) {
            telling++;
            regular += runs[i].offset - last == stride;
            stride = runs[i].offset - last;
            last = runs[i].offset;
        }
        long_runs += runs[i].size >= SHORT_RUN;
        short_bytes += runs[i].size < SHORT_RUN ? runs[i].weight : 0;
    }
    bool by_chance = question->unit < 4 && short_bytes <= version->first.size / CHANCE + 2;
    bool scattered = known == WEIGHED && has_scattered_plain_runs(runs, count);
    for (const struct run *run = runs; run < runs + count; run++) {
        bool at_edge = is_at_edge(version, run),
             in_pattern = run->size >= 4 && telling >= PATTERN_RUNS && regular >= telling / 4;
        /* A small number is common in a heap, and as a result. */
        bool is_junk = run->weight > 1
                           ? run->size >= SHORT_RUN || at_edge || in_pattern
                           : run->size >= SPARSE_RUN ||
                                 (question->unit >= 4 && run->size < version->first.size &&
                                  (at_edge || in_pattern));
        bool is_stray = run->size == question->unit && run->weight < 2 &&
                        search->run_count < PATTERN_RUNS && !at_edge;
        bool is_written = finder->decisive && (by_chance ? run->weight < 4 : is_stray);
        is_junk = known == WEIGHED
                      ? is_junk && (run->varied || !scattered || (at_edge && run->size >= LONG_RUN))
                      : known == UNTOUCHED;
        if (!run->weight || (!is_junk && is_written))
            continue;
        uint64_t end = run->offset + run->size, head = is_junk ? 0 : run->size, tail = 0;
        if (is_junk && known == WEIGHED && question->unit == 1 &&
            run->size >= 2 * (uint64_t)MARGIN) {
            head = margin_at(finder, question, run->offset, run->offset % 4, long_runs);
            tail = margin_at(finder, question, end, -end % 4, long_runs);
        }
        clc_spans_add(doubtful, run->offset, head);
        clc_spans_add(junk, run->offset + head, run->size - head - tail);
        clc_spans_add(doubtful, end - tail, tail);
    }
}

static enum knowledge knowledge_of(const struct clc_junk_finder *finder,
                                   const struct search *search, const struct entry *own)
{
    const struct clc_junk_question *question = search->question;
    const struct clc_process *process = clc_reader_info(finder->reader)->process;
    if (own->seen_late || question->memory->before.first_is_late ||
        (*process->derived && *process->selection))
        return SEEN_LATE;
    /* A copy lacks launches, and the host may write to shared or mapped memory without a call. */
    bool untouched = !question->after && !*process->derived &&
                     own->first_launch >= question->view->launch.id && !search->host_wrote;
    return untouched ? UNTOUCHED : WEIGHED;
}

/* Whether the first launch that had the allocation stored to all of it, before the question. */
static bool was_filled(struct clc_junk_finder *finder, const struct clc_junk_question *question,
                       struct entry *own)
{
    const struct clc_allocation *allocation = &question->memory->allocation;
    const struct clc_launch *first = &finder->view.launch;
    if (own->first_launch >= question->view->launch.id + (question->after != NULL))
        return false;
    if (own->asked ||
        clc_failed(clc_launch_load_brief(finder->reader, own->first_launch, &finder->view)))
        return own->filled;
    own->asked = true;
    for (size_t i = 0; i < first->argument_count; i++)
        own->filled |= first->arguments[i].allocation == allocation->id &&
                       first->arguments[i].size == allocation->size &&
                       clc_fills(finder->reader, &finder->view, i);
    return own->filled;
}

clc_status clc_junk_find(struct clc_junk_finder *finder, const struct clc_junk_question *question,
                         struct clc_buffer *junk, struct clc_buffer *doubtful)
{
    const struct clc_version *version = &question->memory->before;
    struct search *search = (void *)clc_buffer_room(&finder->scratch, sizeof *search);
    struct entry *own = entry_of(finder, &finder->allocations, question->memory->allocation.id);
    if (!search || !own)
        return clc_no_memory();
    struct clc_buffer runs = {0};
    clc_status status;
    search->question = question;
    search->run_count = 0;
    search->host_wrote = false;
    CLC_TRY_CLEANUP(find_twins(finder, search));
    for (uint64_t offset = was_filled(finder, question, own) ? version->first.size : 0;;
         offset += CLC_CHUNK_SIZE) {
        CLC_TRY_CLEANUP(next_suspect(finder, version, &offset));
        if (offset >= version->first.size)
            break;
        CLC_TRY_CLEANUP(search_chunk(finder, search, offset, &runs));
    }
    judge(finder, search, &runs, knowledge_of(finder, search, own), junk, doubtful);
    /* Each launch of a replay starts from the recorded memory, whatever the one before it left. */
    if (!junk->size && !doubtful->size && !question->before->source)
        own->clean_from = question->view->launch.id + 1;
cleanup:
    clc_buffer_free(&runs);
    return status;
}

clc_status clc_junk_in(struct clc_junk_finder *finder, const struct clc_launch_view *view,
                       const struct clc_launch_memory *memory, bool after, size_t unit,
                       struct clc_buffer *junk)
{
    struct clc_data held[] = {{finder->reader, .content = memory->before.content},
                              {finder->reader, .content = memory->after}};
    struct clc_junk_question question = {view, memory, held, after ? &held[1] : NULL, unit};
    struct clc_buffer doubtful = {0};
    bool possible;
    CLC_TRY(clc_junk_possible(finder, view->launch.id, memory, &possible));
    if (!possible || !clc_data_readable(held) || !clc_data_readable(&held[after]))
        return clc_ok();
    clc_status status = clc_junk_find(finder, &question, junk, &doubtful);
    clc_buffer_free(&doubtful);
    return status;
}

size_t clc_junk_unit(const struct clc_type *type)
{
    size_t unit = sizeof(uint64_t);
    for (uint32_t i = 0; i < type->member_count; i++)
        while (unit > 1 && (type->members[i].size | type->members[i].offset | type->size) % unit)
            unit /= 2;
    return unit;
}

void clc_junk_finder_free(struct clc_junk_finder *finder)
{
    clc_dictionary_free(&finder->shapes);
    clc_dictionary_free(&finder->allocations);
    clc_launch_free(&finder->view);
    clc_buffer_free(&finder->scratch);
}
