/* What a ticket does to the ledger. An atomic store marks each step as done. */
#include "format/ring/ledger.h"

#include "format/stream/writer.h"

static const struct ring_entry *entry_of(const struct ledger *ledger, uint32_t ticket)
{
    const struct sweep *plan = &ledger->head->plan;
    return (const struct ring_entry *)(const void *)(ledger->ring + plan->entries) +
           (ticket & plan->slot_mask);
}

bool ledger_has_arrived(const struct ledger *ledger, uint32_t ticket)
{
    return (entry_of(ledger, ticket)->tag & 0xffffff) == sweep_tag(ticket, 0, 0);
}

uint32_t ledger_arrivals_end(const struct ledger *ledger)
{
    uint32_t first = ledger->head->taken, end = first + ledger->head->plan.slot_mask + 1;
    while (end != first && !ledger_has_arrived(ledger, end - 1))
        end--;
    return end;
}

/* A wild kernel of the app's can write to the ring too. */
struct arrival ledger_read(const struct ledger *ledger, uint32_t ticket)
{
    const struct sweep *plan = &ledger->head->plan;
    const struct ring_entry *entry = entry_of(ledger, ticket);
    uint64_t tag = entry->tag;
    uint32_t group = (uint32_t)(tag >> 36);
    struct flight *flight = ledger_flight(ledger, tag >> 24);
    struct arrival arrival = {.ticket = ticket};
    if ((tag & 0xffffff) != sweep_tag(ticket, 0, 0) || !flight->serial)
        return arrival;
    for (uint32_t i = 0; group != SWEEP_END && i < flight->count; i++) {
        struct ledger_track *track = ledger_at(ledger, flight->parts[i].track);
        if (group - flight->parts[i].first_group < clc_chunk_count(track->size)) {
            arrival.track = track;
            arrival.index = group - flight->parts[i].first_group;
        }
    }
    if (group == SWEEP_END || arrival.track)
        arrival.flight = flight;
    if (arrival.track && plan->slot_size)
        arrival.bytes = (struct clc_bytes){ledger->ring + plan->slots +
                                               (size_t)(ticket & plan->slot_mask) * CLC_CHUNK_SIZE,
                                           clc_chunk_size(arrival.track->size, arrival.index)};
    else
        arrival.chunk = (struct clc_chunk){entry->digest, entry->counts};
    return arrival;
}

bool ledger_knows_inputs(const struct ledger *ledger, const struct ledger_job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        const struct ledger_track *track = ledger_at(ledger, job->readings[i].track);
        if (track->ended != job->readings[i].sweeps)
            return false;
    }
    return true;
}

static void take_content(const struct ledger *ledger, struct ledger_reading *reading)
{
    const struct ledger_track *track = ledger_at(ledger, reading->track);
    reading->content = track->content;
    reading->refusal = track->refusal;
}

void ledger_set_first(struct ledger *ledger, struct ledger_track *track, struct clc_content first)
{
    track->first.size = first.size;
    clc_writer_hold(ledger->writer, &track->first.root, first.root);
    track->has_first = first.size;
}

void ledger_save_inputs(struct ledger *ledger, struct ledger_job *job, int error)
{
    if (job->has_inputs)
        return;
    for (struct ledger_reading *each = job->readings; each < job->readings + job->count; each++) {
        struct ledger_track *track = ledger_at(ledger, each->track);
        take_content(ledger, each);
        if (each->unwritten_count && !track->has_first)
            ledger_set_first(ledger, track, track->content);
    }
    ledger->save(ledger, job, CLC_RECORD_INPUTS, ledger_knows_inputs(ledger, job) ? 0 : error);
    job->has_inputs = true;
}

void ledger_end_job(struct ledger *ledger, struct ledger_job *job, int error)
{
    if (job->launch && !job->is_over) {
        ledger_save_inputs(ledger, job, error);
        ledger->save(ledger, job, CLC_RECORD_OUTPUTS, error);
    }
    job->is_over = true;
}

static void end_part(struct ledger *ledger, struct ledger_job *job, const struct flown *part)
{
    struct ledger_track *track = ledger_at(ledger, part->track);
    bool has_bytes = ledger->head->plan.slot_size;
    if (track->has_changed && !track->refusal) {
        struct clc_content content;
        track->refusal = ledger->save_tree(ledger, track->chunks, track->size, has_bytes, &content);
        if (!track->refusal) {
            track->content.size = content.size;
            clc_writer_hold(ledger->writer, &track->content.root, content.root);
        }
    }
    if (!job)
        return;
    struct ledger_reading *reading = &job->readings[part->reading];
    take_content(ledger, reading);
    if (!has_bytes) {
        struct sums sums = ledger_sums(job);
        sums_take(
            &sums, part->reading, reading->allocation,
            &(struct aftermath){track->chunks, ledger_replaced(track), track->replaced_count});
    }
}

static void end_sweep(struct ledger *ledger, struct flight *flight)
{
    struct ledger_job *job = flight->is_output ? ledger_at(ledger, flight->job) : NULL;
    if (job)
        ledger_save_inputs(ledger, job, 0);
    for (struct flown *part = flight->parts; part < flight->parts + flight->count; part++) {
        struct ledger_track *track = ledger_at(ledger, part->track);
        if (!part->ended)
            part->ended = track->ended + 1;
        if (track->ended != part->ended)
            end_part(ledger, job, part);
        track->ended = part->ended;
        track->replaced_count = 0;
        track->has_changed = false;
    }
    if (job && flight->is_last)
        ledger_end_job(ledger, job, 0);
}

static void place_chunk(struct ledger *ledger, const struct arrival *arrival)
{
    struct ledger_track *track = arrival->track;
    struct replaced *replaced = ledger_replaced(track);
    uint32_t count = track->replaced_count;
    /* Only sweeps that overlap can bring more chunks than there are. */
    if (!ledger->head->plan.slot_size && arrival->flight->is_output &&
        count < clc_chunk_count(track->size) &&
        (!count || replaced[count - 1].index != arrival->index)) {
        replaced[count] = (struct replaced){arrival->index, track->chunks[arrival->index]};
        track->replaced_count = count + 1;
    }
    if (!track->refusal)
        track->refusal = arrival->refusal;
    clc_writer_hold(ledger->writer, &track->chunks[arrival->index], arrival->chunk);
    track->has_changed = true;
}

struct flight *ledger_take(struct ledger *ledger, const struct arrival *arrival)
{
    bool flies = arrival->flight && arrival->flight->serial;
    if (flies && arrival->track)
        place_chunk(ledger, arrival);
    else if (flies)
        end_sweep(ledger, arrival->flight);
    ledger->head->taken = arrival->ticket + 1;
    return flies && !arrival->track ? arrival->flight : NULL;
}
