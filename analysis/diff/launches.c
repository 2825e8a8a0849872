/* Compares the launches of two processes, and finds the cause of each difference. */
#include "analysis/data/operand.h"
#include "analysis/diff/lineup.h"
#include "analysis/diff/state.h"
#include "base/apis.h"
#include "format/digests.h"

#include <CL/cl.h>

bool diff_selects(const struct diff *diff, const struct clc_launch_view *view)
{
    return clc_launch_selected(diff->selector, &view->launch, &view->kernel) &&
           clc_launch_in_range(&view->launch, diff->options->selection.range);
}

/* Whether a copy for sharing took away what the launch then overwrote. */
static bool was_blanked(const struct clc_launch_view *view, size_t index)
{
    const struct clc_argument *argument = &view->launch.arguments[index];
    const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
    for (size_t i = 0; memory && i < memory->before.blank_count; i++) {
        const struct clc_blank *blank = &memory->before.blanks[i];
        if (!blank->content.size && blank->offset < argument->offset + argument->size &&
            argument->offset < blank->offset + blank->size)
            return true;
    }
    return false;
}

/* What a write-only image held before cannot have mattered. */
static void drop_unread(const struct clc_side sides[2], struct clc_differences *inputs)
{
    const struct clc_launch_view *view = sides[EXPECTED].view, *other = sides[ACTUAL].view;
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        size_t index = (size_t)inputs->items[i].argument;
        if (inputs->items[i].argument < 0 ||
            (clc_launch_parameter(view, index)->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY &&
             !was_blanked(view, index) &&
             !(index < other->launch.argument_count && was_blanked(other, index))))
            inputs->items[kept++] = inputs->items[i];
    }
    inputs->count = kept;
}

/* In a pool, what an output held before is mostly stale, so another input is the likelier cause. */
static void put_outputs_last(const struct clc_differences *outputs, struct clc_differences *inputs)
{
    for (size_t i = 0, front = 0; i < inputs->count; i++) {
        struct clc_difference input = inputs->items[i];
        bool written = false;
        for (size_t j = 0; j < outputs->count; j++)
            written |= input.argument >= 0 && outputs->items[j].argument == input.argument;
        if (written)
            continue;
        memmove(&inputs->items[front + 1], &inputs->items[front], (i - front) * sizeof input);
        inputs->items[front++] = input;
    }
}

static uint64_t written_from(const struct clc_side *side, uint64_t allocation, uint64_t offset)
{
    struct clc_history **history = side->context;
    /* The host writes pinned and managed memory with no call. */
    if (clc_allocation_host_visible(&clc_launch_memory(side->view, allocation)->allocation) ||
        (!*history && clc_failed(clc_history_open(side->reader, history))))
        return UINT64_MAX;
    int operand = clc_operand_at(side->view, allocation, offset);
    if (operand >= 0 && clc_history_array(*history, side->view, (size_t)operand).is_new)
        return 0;
    return clc_history_written_from(*history, &side->view->launch, allocation, offset);
}

/* Memory that neither launch changed is not their result, so a doubt about it is no finding. */
static void drop_doubtful_inputs(struct clc_differences *outputs)
{
    size_t kept = 0;
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].written || !outputs->items[i].doubtful)
            outputs->items[kept++] = outputs->items[i];
    outputs->count = kept;
}

static bool all_doubtful(const struct clc_differences *differences)
{
    for (size_t i = 0; i < differences->count; i++)
        if (!differences->items[i].doubtful)
            return false;
    return true;
}

/* An input without a label was taken to end where its writer did. That clears no launch, and blames
 * none whose inputs differ beyond that end. */
static clc_status may_read_further(struct diff *diff, const struct finding *finding, bool *may)
{
    struct clc_side sides[] = {finding->input_sides[EXPECTED], finding->input_sides[ACTUAL]};
    struct clc_differences beyond = {0};
    sides[EXPECTED].written_from = sides[ACTUAL].written_from = NULL;
    clc_status status =
        clc_compare_launch(diff->options->comparer, &sides[EXPECTED], &sides[ACTUAL], &beyond);
    *may = beyond.count;
    clc_differences_free(&beyond);
    return status;
}

static bool is_operators_own(const struct clc_launch_view *view,
                             const struct clc_difference *difference)
{
    const struct clc_label *label =
        difference->argument < 0 ? NULL : clc_operand(view, (size_t)difference->argument).label;
    return label && !label->incidental;
}

/* Where --python has labelled an operator's tensors, the rest is a workspace. Some kernels carry
 * along the stale bytes that they find there. */
static bool only_workspace_differs(const struct diff *diff, const struct clc_launch_view *view)
{
    bool only = strncmp(view->launch.operation, "aten::", 6) == 0 && diff->inputs.count;
    const struct clc_differences *lists[] = {&diff->inputs, &diff->outputs};
    for (size_t i = 0; i < CLC_COUNT(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            only &= !is_operators_own(view, &lists[i]->items[j]);
    return only;
}

/* Fails where what would be the first difference may be none. */
static clc_status check_proof(struct diff *diff, const struct finding *finding)
{
    const struct clc_side *side = &finding->sides[EXPECTED];
    bool pools = clc_launch_uses_pools(&side->view->launch),
         digests = clc_has_digests(side->reader);
    bool doubtful = all_doubtful(&diff->inputs) && all_doubtful(&diff->outputs);
    /* What changed in a struct may be junk too. */
    if (finding->changes && !(doubtful && digests && pools))
        return clc_ok();
    if (doubtful && !digests)
        return clc_fail(CLC_NOT_FOUND, "only hashes were saved, and unwritten bytes, padding, SVM "
                                       "addresses or bytes beside an argument may be "
                                       "all that differs; capture both runs with --memory full");
    const char *doubt = finding->note;
    if (!doubt && doubtful)
        doubt =
            "stale bytes, padding or a pool's layout may be all that does; capture it in both "
            "runs with --kernel and --memory full. Labels, as from --python, avoid most of this";
    if (!doubt && pools && only_workspace_differs(diff, side->view))
        doubt = "only in a workspace, whose stale bytes differed before it";
    diff->summary->doubts += doubt != NULL;
    return doubt ? clc_fail(CLC_NOT_FOUND, "its memory differs, but %s", doubt) : clc_ok();
}

static clc_status find_cause(struct diff *diff, struct finding *finding)
{
    struct clc_side *sides =
        memcpy(finding->input_sides, finding->sides, sizeof finding->input_sides);
    const struct clc_launch_view *expected = sides[EXPECTED].view, *actual = sides[ACTUAL].view;
    finding->note = expected->caveat ? expected->caveat : actual->caveat;
    finding->cause = CAUSE_UNKNOWN;
    CLC_TRY(changes_find(&diff->changes, sides));
    finding->changes = diff->changes.first;
    if (!expected->has_inputs || !actual->has_inputs)
        return clc_ok();

    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        sides[side].before = true;
        sides[side].written_from = written_from;
        sides[side].context = &diff->histories[side];
    }
    CLC_TRY(clc_compare_launch(diff->options->comparer, &sides[EXPECTED], &sides[ACTUAL],
                               &diff->inputs));
    size_t differing = diff->inputs.count;
    if (clc_launch_uses_pools(&expected->launch))
        put_outputs_last(&diff->outputs, &diff->inputs);
    else
        drop_unread(sides, &diff->inputs);
    /* It took no rule to pass over those. */
    diff->inputs.identical |= differing && !diff->inputs.count && !diff->options->rules &&
                              !diff->options->tolerance.numeric;
    finding->inputs = &diff->inputs;
    if (!finding->note && !finding->changes && diff->inputs.identical &&
        clc_kernel_habits(&diff->changes.types, sides[EXPECTED].reader, expected) &
            CLC_READS_ADDRESSES)
        finding->note = "its kernel makes numbers of addresses, which change from run to run";
    if (!diff->diverged)
        CLC_TRY(check_proof(diff, finding));
    bool reads_further = false;
    if (!diff->inputs.count && !finding->changes && !finding->note &&
        clc_launch_uses_pools(&expected->launch))
        CLC_TRY(may_read_further(diff, finding, &reads_further));
    if (reads_further)
        finding->note = "bytes differ after where its inputs seem to end, and it may read those";
    /* A launch that could not be compared may have been the first to differ. */
    bool unproven = !diff->diverged && (all_doubtful(&diff->inputs) ||
                                        diff->summary->counts[OF_LAUNCH][FINDING_TROUBLE]);
    if (diff->inputs.count)
        finding->cause = unproven ? CAUSE_UNKNOWN : diff->diverged ? CAUSE_INHERITED : CAUSE_HOST;
    else if (!finding->note && (!expected->launch.stateful || !diff->diverged))
        finding->cause = diff->inputs.identical ? CAUSE_CULPRIT : CAUSE_AMPLIFIED;
    return diff_trace_inputs(diff, finding);
}

/* The expected capture says which launches are asked about: those that it meant to save. */
static clc_status report_unsaved(struct diff *diff, const struct clc_launch_view views[2],
                                 struct finding *finding)
{
    enum side side = views[EXPECTED].has_outputs ? ACTUAL : EXPECTED;
    bool by_choice = clc_launch_left_out(diff->readers[side], &views[side]);
    char reason[1024];
    snprintf(reason, sizeof reason, "in %s, %s", diff->summary->names[side], views[side].unchecked);
    finding->kind = side == EXPECTED && by_choice ? FINDING_SKIPPED : FINDING_TROUBLE;
    diff->left_unsaved += by_choice || !clc_api_facts(views[side].launch.domain)->saves_memory;
    finding->note = reason;
    clc_status status = diff_report(diff, finding);
    finding->note = NULL;
    return status;
}

static clc_status note_partners(struct diff *diff, const struct clc_launch_view views[2])
{
    bool wanted = is_narrowed(diff);
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        uint64_t id = views[side].launch.id, next;
        wanted |=
            *process_of(diff->readers[side])->derived ||
            (clc_reader_next_id(diff->readers[side], CLC_RECORD_PRINTED, id, &next) && next == id);
    }
    for (enum side side = EXPECTED; wanted && side <= ACTUAL; side++) {
        diff->partners[side].value_size = sizeof(struct partner);
        struct partner *partner =
            clc_dictionary_add(&diff->partners[side], &views[side].launch.id, sizeof(uint64_t));
        if (!partner)
            return clc_no_memory();
        *partner = (struct partner){views[!side].launch.id,
                                    views[EXPECTED].launch.saved && views[ACTUAL].launch.saved};
    }
    return clc_ok();
}

/* What it wrote beyond its reach shows only in later launches and read-backs. */
static clc_status check_reach(const struct diff *diff, const struct clc_launch_view views[2])
{
    bool sees_all = !is_narrowed(diff) && !is_excerpt(diff->readers[EXPECTED]) &&
                    !is_excerpt(diff->readers[ACTUAL]);
    if (sees_all || !(views[EXPECTED].launch.cut_short || views[ACTUAL].launch.cut_short))
        return clc_ok();
    return clc_fail(CLC_NOT_FOUND, "what was saved agrees, but it has more stored pointers than "
                                   "capture follows; compare the whole runs");
}

static clc_status compare_memory(struct diff *diff, const struct clc_launch_view views[2],
                                 struct finding *finding)
{
    const struct clc_differences *outputs = &diff->outputs;
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (clc_launch_writes_unseen(&views[side].launch))
            return clc_fail(CLC_NOT_FOUND, "it uses memory that capture cannot see");
    CLC_TRY(clc_compare_launch(diff->options->comparer, &finding->sides[EXPECTED],
                               &finding->sides[ACTUAL], &diff->outputs));
    drop_doubtful_inputs(&diff->outputs);
    if (outputs->count) {
        CLC_TRY(find_cause(diff, finding));
        finding->kind = FINDING_DIFFERS;
        finding->outputs = outputs;
    } else {
        CLC_TRY(check_reach(diff, views));
        CLC_TRY(diff_check_unheard(diff, views));
    }
    diff->summary->tolerated |= !outputs->identical;
    if (outputs->compared == 0)
        *(outputs->ignored ? &diff->all_ignored : &diff->without_arguments) += 1;
    return clc_ok();
}

static clc_status compare_pair(struct diff *diff, const struct clc_launch_view views[2])
{
    struct clc_side sides[] = {{.reader = diff->readers[EXPECTED], .view = &views[EXPECTED]},
                               {.reader = diff->readers[ACTUAL], .view = &views[ACTUAL]}};
    struct finding finding = {.id = views[EXPECTED].launch.id,
                              .actual_id = views[ACTUAL].launch.id,
                              .kernel = views[EXPECTED].kernel.name,
                              .launch =
                                  &views[*views[ACTUAL].launch.place ? ACTUAL : EXPECTED].launch,
                              .sides = sides};
    clc_launch_duration(&views[ACTUAL], &finding.duration_ns);
    diff->paired++;
    const struct clc_api_facts *api = clc_api_facts(views[EXPECTED].launch.domain);
    diff->only_timed += !api->saves_read_backs;
    diff->api = api->name;
    if (diff->options->max_slowdown)
        CLC_TRY(diff_add_times(diff, views));
    if (diff->options->times_only)
        return diff_report(diff, &finding);
    CLC_TRY(note_partners(diff, views));
    /* Its read-backs stand in for it. */
    if (!api->saves_memory && api->saves_read_backs)
        return clc_ok();
    if (!views[EXPECTED].has_outputs || !views[ACTUAL].has_outputs)
        return report_unsaved(diff, views, &finding);
    clc_status status = compare_memory(diff, views, &finding);
    return clc_failed(status) ? diff_give_up(diff, &finding, status) : diff_report(diff, &finding);
}

static clc_status report_single(struct diff *diff, enum side side,
                                const struct clc_launch_view *view)
{
    struct finding finding = {.kind = side == EXPECTED ? FINDING_MISSING : FINDING_ADDED,
                              .id = view->launch.id,
                              .actual_id = view->launch.id,
                              .kernel = view->kernel.name,
                              .launch = &view->launch};
    if (clc_rules_optional(diff->options->rules, view)) {
        finding.kind = FINDING_SKIPPED;
        finding.note = "only one run has it, and the rules let it come and go";
        diff->summary->tolerated = true;
    } else if (is_excerpt(any_stream(diff, !side))) {
        finding.kind = view->has_outputs ? FINDING_TROUBLE : FINDING_SKIPPED;
        diff->summary->doubts +=
            side == EXPECTED && view->has_outputs && !is_excerpt(diff->readers[side]);
        finding.note = "the other capture holds only some launches, and not this one; choose its "
                       "own with --kernel";
    }
    return diff_report(diff, &finding);
}

/* Whether a selection by id can match anything after this pair. */
static bool is_last(const struct diff *diff, const struct match *match)
{
    uint64_t next;
    return diff->selector && match->has[EXPECTED] && match->has[ACTUAL] &&
           !is_excerpt(diff->readers[ACTUAL]) &&
           !clc_selector_next(diff->selector, match->ids[EXPECTED] + 1, &next);
}

static clc_status walk(struct diff *diff, struct lineup *lineup)
{
    const struct match *match = &lineup->match;
    diff->plain = !is_narrowed(diff) && !is_excerpt(diff->readers[EXPECTED]) &&
                  !is_excerpt(diff->readers[ACTUAL]);
    do {
        CLC_TRY(lineup_next(lineup));
        enum side side = match->has[EXPECTED] ? EXPECTED : ACTUAL;
        if (!match->has[side])
            break;
        clc_progress_add(&diff->progress, match->has[EXPECTED]);
        if (!diff_selects(diff, &lineup->views[side]))
            continue;
        for (enum side own = side; own <= ACTUAL && match->has[own]; own++) {
            const struct clc_launch_view *view = &lineup->views[own];
            diff->with_memory[own] += view->has_outputs;
            diff->plain &= clc_api_facts(view->launch.domain)->saves_memory &&
                           !clc_launch_writes_unseen(&view->launch);
        }
        CLC_TRY(match->has[!side] ? compare_pair(diff, lineup->views)
                                  : report_single(diff, side, &lineup->views[side]));
        bool recounted = lineup->recounted && !is_narrowed(diff) &&
                         !clc_rules_optional(lineup->rules, &lineup->views[side]);
        diff->recounted |= recounted;
        if (recounted && is_partial(diff->readers[EXPECTED])) {
            diff->summary->doubts++;
            CLC_TRY(diff_trouble(
                diff,
                clc_fail(CLC_NOT_FOUND,
                         "%s now runs another number of times, and %s lacks the results that would "
                         "show whether that matters; trim with --golden",
                         lineup->views[side].kernel.name, diff->summary->names[EXPECTED])));
        }
    } while (!is_last(diff, match));
    return clc_ok();
}

clc_status diff_launches(struct diff *diff)
{
    struct lineup lineup = {.readers = {diff->readers[EXPECTED], diff->readers[ACTUAL]},
                            .rules = diff->options->rules};
    clc_status status = walk(diff, &lineup);
    lineup_free(&lineup);
    return status;
}
