#include "tools/clreplay/outcome.h"

#include <string.h>

void outcome_clear(struct outcome *outcome)
{
    outcome->facts = (struct outcome_facts){.kind = CLC_VERDICT_FAILED};
    for (size_t i = 0; i < OUTCOME_PARTS; i++)
        clc_buffer_clear(&outcome->parts[i]);
}

void outcome_free(struct outcome *outcome)
{
    for (size_t i = 0; i < OUTCOME_PARTS; i++)
        clc_buffer_free(&outcome->parts[i]);
}

void outcome_set_text(struct outcome *outcome, enum outcome_part part, const char *text)
{
    clc_buffer_clear(&outcome->parts[part]);
    if (text)
        clc_buffer_append(&outcome->parts[part], text, strlen(text) + 1);
}

const char *outcome_text(const struct outcome *outcome, enum outcome_part part)
{
    const struct clc_buffer *text = &outcome->parts[part];
    return text->size && text->data[text->size - 1] == '\0' ? (const char *)text->data : NULL;
}

void outcome_fail(struct outcome *outcome, const char *reason)
{
    outcome->facts.kind = CLC_VERDICT_FAILED;
    outcome_set_text(outcome, OUTCOME_REASON, reason);
}

void outcome_set_verdict(struct outcome *outcome, const struct clc_verdict *verdict)
{
    const struct clc_differences *differences = &verdict->differences;
    outcome->facts.kind = verdict->kind;
    outcome->facts.repeat = verdict->repeat;
    outcome->facts.checks = verdict->checks;
    outcome->facts.unseen = verdict->unseen;
    outcome->facts.unexplained &= verdict->kind == CLC_VERDICT_DIFFERS;
    outcome_set_text(outcome, OUTCOME_REASON,
                     verdict->kind == CLC_VERDICT_FAILED
                         ? clc_message("its outputs differ, but %s", verdict->reason)
                         : verdict->reason);
    clc_buffer_clear(&outcome->parts[OUTCOME_DIFFERENCES]);
    clc_buffer_append(&outcome->parts[OUTCOME_DIFFERENCES], differences->items,
                      differences->count * sizeof *differences->items);
}

void outcome_pack(const struct outcome *outcome, struct clc_buffer *out)
{
    clc_buffer_append(out, &outcome->facts, sizeof outcome->facts);
    for (size_t i = 0; i < OUTCOME_PARTS; i++) {
        const struct clc_buffer *part = &outcome->parts[i];
        clc_buffer_append(out, &part->size, sizeof part->size);
        clc_buffer_append(out, part->data, part->size);
        out->failed = out->failed || part->failed;
    }
}

static const uint8_t *take(struct clc_bytes *in, size_t size)
{
    if (size > in->size)
        return NULL;
    in->data += size;
    in->size -= size;
    return in->data - size;
}

clc_status outcome_unpack(struct clc_bytes *in, struct outcome *outcome)
{
    outcome_clear(outcome);
    const uint8_t *data = take(in, sizeof outcome->facts);
    if (data)
        memcpy(&outcome->facts, data, sizeof outcome->facts);
    for (size_t i = 0; data && i < OUTCOME_PARTS; i++) {
        size_t size = 0;
        data = take(in, sizeof size);
        if (data) {
            memcpy(&size, data, sizeof size);
            data = take(in, size);
        }
        if (data)
            clc_buffer_append(&outcome->parts[i], data, size);
        CLC_TRY(clc_buffer_status(&outcome->parts[i]));
    }
    if (!data || (unsigned)outcome->facts.kind >= CLC_VERDICT_KINDS)
        return clc_fail(CLC_RUNTIME, "the worker process gave a garbled answer");
    return clc_ok();
}
