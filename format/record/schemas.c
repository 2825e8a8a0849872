#include "format/record/fields.h"
#include "format/record/long_run.h"
#include "format/record/profile.h"
#include "format/record/valid.h"

#define RECORD struct clc_parameter
static const struct clc_field parameter_fields[] = {
    FIELD(1, name, STRING),
    FIELD(2, type, STRING),
    FIELD(3, at_return, BOOL),
};
SCHEMA(parameter, .keyed = false);
#undef RECORD

#define RECORD struct clc_function
static const struct clc_field function_fields[] = {
    FIELD(1, name, STRING),
    FIELD(2, status_type, STRING),
    FIELD(3, result_type, STRING),
    FIELD_STRUCTS(4, parameters, parameter_count, parameter_schema),
};
SCHEMA(function, .keyed = true, .valid = function_is_valid);
#undef RECORD

#define RECORD struct clc_process
static const struct clc_field process_fields[] = {
    FIELD(1, pid, U64),
    FIELD(2, parent_pid, U64),
    FIELD(3, host, STRING),
    FIELD(4, rank, STRING),
    FIELD(5, directory, STRING),
    FIELD(6, tool_version, STRING),
    FIELD_LIST(7, arguments, argument_count, STRING),
    FIELD_LIST(8, environment, environment_count, STRING),
    FIELD(9, start_ns, U64),
    FIELD(10, start_unix_ns, U64),
    FIELD(11, memory_mode, U32),
    FIELD(12, selection, STRING),
    FIELD(13, derived, STRING),
    FIELD(14, keeps_results, BOOL),
    FIELD(15, all_launches, BOOL),
};
SCHEMA(process, .keyed = true);
#undef RECORD

#define RECORD struct clc_note
static const struct clc_field note_fields[] = {
    FIELD(1, kind, U32),
    FIELD(2, text, STRING),
};
SCHEMA(note, .keyed = false);
#undef RECORD

#define RECORD struct clc_property
static const struct clc_field property_fields[] = {
    FIELD(1, name, STRING),
    FIELD(2, value, STRING),
};
SCHEMA(property, .keyed = false);
#undef RECORD

#define RECORD struct clc_platform
static const struct clc_field platform_fields[] = {
    FIELD(1, name, STRING),
    FIELD(2, vendor, STRING),
    FIELD(3, version, STRING),
    FIELD_STRUCTS(4, properties, property_count, property_schema),
};
SCHEMA(platform, .keyed = true);
#undef RECORD

#define RECORD struct clc_device
static const struct clc_field device_fields[] = {
    FIELD_ID(1, platform, PLATFORM),
    FIELD_ID(2, parent, DEVICE),
    FIELD(3, domain, U32),
    FIELD(4, name, STRING),
    FIELD(5, vendor, STRING),
    FIELD(6, version, STRING),
    FIELD(7, driver, STRING),
    FIELD(8, type, U64),
    FIELD(9, compute_units, U32),
    FIELD(10, shares_host_memory, BOOL),
    FIELD_STRUCTS(11, properties, property_count, property_schema),
};
SCHEMA(device, .keyed = true);
#undef RECORD

#define RECORD struct clc_queue
static const struct clc_field queue_fields[] = {
    FIELD(1, context, U64),
    FIELD_ID(2, device, DEVICE),
    FIELD(3, properties, U64),
    FIELD(4, size, U64),
};
SCHEMA(queue, .keyed = true);
#undef RECORD

#define RECORD struct clc_include
static const struct clc_field include_fields[] = {
    FIELD(1, name, STRING), FIELD(2, path, STRING),    FIELD(3, parent, U32),
    FIELD(4, text, TEXT),   FIELD(5, operand, STRING), FIELD(6, folder, STRING),
};
SCHEMA(include, .keyed = false);
#undef RECORD

#define RECORD struct clc_constant
static const struct clc_field constant_fields[] = {
    FIELD(1, id, U32),
    FIELD(2, value, BYTES),
};
SCHEMA(constant, .keyed = false);
#undef RECORD

#define RECORD struct clc_build_result
static const struct clc_field build_result_fields[] = {
    FIELD_ID(1, device, DEVICE),
    FIELD(2, status, I64),
    FIELD(3, log, STRING),
    FIELD(4, binary, CONTENT),
};
SCHEMA(build_result, .keyed = false);
#undef RECORD

#define RECORD struct clc_build
static const struct clc_field build_fields[] = {
    FIELD(1, program, U64),
    FIELD(2, call, U64),
    FIELD(3, origin, U32),
    FIELD(4, compile_only, BOOL),
    FIELD(5, options, STRING),
    FIELD(6, directory, STRING),
    FIELD(7, source, TEXT),
    FIELD(8, il, CONTENT),
    FIELD(9, built_in_names, STRING),
    FIELD_STRUCTS(10, includes, include_count, include_schema),
    FIELD_STRUCTS(11, constants, constant_count, constant_schema),
    FIELD_IDS(12, inputs, input_count, BUILD),
    FIELD_STRUCTS(13, results, result_count, build_result_schema),
    FIELD_LIST(14, folders, folder_count, STRING),
    FIELD(15, searched, BOOL),
};
SCHEMA(build, .keyed = true, .valid = build_is_valid);
#undef RECORD

#define RECORD struct clc_binary
static const struct clc_field binary_fields[] = {
    FIELD_STRUCTS(1, results, result_count, build_result_schema),
};
SCHEMA(binary, .keyed = true);
#undef RECORD

#define RECORD struct clc_kernel_parameter
static const struct clc_field kernel_parameter_fields[] = {
    FIELD(1, name, STRING), FIELD(2, type, STRING),    FIELD(3, address_space, U32),
    FIELD(4, access, U32),  FIELD(5, qualifiers, U64),
};
SCHEMA(kernel_parameter, .keyed = false);
#undef RECORD

#define RECORD struct clc_kernel_limits
static const struct clc_field limits_fields[] = {
    FIELD_ID(1, device, DEVICE),       FIELD(2, work_group_size, U64),
    FIELD(3, preferred_multiple, U64), FIELD(4, local_memory, U64),
    FIELD(5, private_memory, U64),     FIELD(6, required_size[0], U64),
    FIELD(7, required_size[1], U64),   FIELD(8, required_size[2], U64),
};
SCHEMA(limits, .keyed = false);
#undef RECORD

#define RECORD struct clc_kernel
static const struct clc_field kernel_fields[] = {
    FIELD_ID(1, build, BUILD),
    FIELD(2, name, STRING),
    FIELD(3, attributes, STRING),
    FIELD_STRUCTS(4, parameters, parameter_count, kernel_parameter_schema),
    FIELD_STRUCTS(5, limits, limit_count, limits_schema),
    FIELD(6, symbol, STRING),
};
SCHEMA(kernel, .keyed = true);
#undef RECORD

#define RECORD struct clc_image
static const struct clc_field image_fields[] = {
    FIELD(1, type, U32),         FIELD(2, channel_order, U32), FIELD(3, channel_type, U32),
    FIELD(4, pixel_size, U32),   FIELD(5, width, U64),         FIELD(6, height, U64),
    FIELD(7, depth, U64),        FIELD(8, layers, U64),        FIELD(9, row_pitch, U64),
    FIELD(10, slice_pitch, U64),
};
SCHEMA(image, .keyed = false);
#undef RECORD

#define RECORD struct clc_allocation
static const struct clc_field allocation_fields[] = {
    FIELD(1, context, U64),     FIELD(2, call, U64),
    FIELD(3, kind, U32),        FIELD(4, size, U64),
    FIELD(5, flags, U64),       FIELD(6, address, U64),
    FIELD(7, alignment, U64),   FIELD_STRUCT(8, image, image_schema),
    FIELD(9, packet_size, U32), FIELD(10, packet_count, U32),
    FIELD(11, symbol, STRING),
};
SCHEMA(allocation, .keyed = true, .valid = allocation_is_valid);
#undef RECORD

#define RECORD struct clc_sampler
static const struct clc_field sampler_fields[] = {
    FIELD(1, normalized, BOOL),
    FIELD(2, addressing, U32),
    FIELD(3, filter, U32),
};
SCHEMA(sampler, .keyed = false);
#undef RECORD

#define RECORD struct clc_argument
static const struct clc_field argument_fields[] = {
    FIELD(1, kind, U32),
    FIELD(2, value, BYTES),
    FIELD(3, object, U64),
    FIELD_ID(4, allocation, ALLOCATION),
    FIELD(5, offset, U64),
    FIELD(6, size, U64),
    FIELD(7, flags, U64),
    FIELD_OPTIONAL(8, image, image_schema),
    FIELD_OPTIONAL(9, sampler, sampler_schema),
};
SCHEMA(argument, .keyed = false, .valid = argument_is_valid);
#undef RECORD

#define RECORD struct clc_label_axis
static const struct clc_field axis_fields[] = {
    FIELD(1, size, U64),
    FIELD(2, stride, I64),
};
SCHEMA(axis, .keyed = false);
#undef RECORD

#define RECORD struct clc_label
static const struct clc_field label_fields[] = {
    FIELD(1, argument, U32),
    FIELD(2, position, U32),
    FIELD_ID(3, allocation, ALLOCATION),
    FIELD(4, offset, U64),
    FIELD(5, size, U64),
    FIELD(6, name, STRING),
    FIELD(7, type, STRING),
    FIELD_STRUCTS(8, axes, rank, axis_schema),
    FIELD(9, born, U64),
    FIELD(10, fresh, BOOL),
    FIELD(11, incidental, BOOL),
};
SCHEMA(label, .keyed = false, .valid = label_is_valid);
#undef RECORD

#define RECORD struct clc_texture
static const struct clc_field texture_fields[] = {
    FIELD(1, handle, U64),
    FIELD(2, resource, U32),
    FIELD_IDS(3, allocations, allocation_count, ALLOCATION),
    FIELD(4, offset, U64),
    FIELD(5, pitch, U64),
    FIELD_LIST(6, layout, layout_count, U64),
    FIELD_LIST(7, sampling, sampling_count, U64),
    FIELD_LIST(8, view, view_count, U64),
};
SCHEMA(texture, .keyed = false);
#undef RECORD

#define RECORD struct clc_launch
static const struct clc_field launch_fields[] = {
    FIELD(1, call, U64),
    FIELD_ID(2, kernel, KERNEL),
    FIELD_ID(3, queue, QUEUE),
    FIELD_ID(4, device, DEVICE),
    FIELD(5, ordinal, U64),
    FIELD(6, domain, U32),
    FIELD(7, dimensions, U32),
    FIELD(8, offset[0], U64),
    FIELD(9, offset[1], U64),
    FIELD(10, offset[2], U64),
    FIELD(11, global[0], U64),
    FIELD(12, global[1], U64),
    FIELD(13, global[2], U64),
    FIELD(14, local[0], U64),
    FIELD(15, local[1], U64),
    FIELD(16, local[2], U64),
    FIELD_STRUCTS(17, arguments, argument_count, argument_schema),
    FIELD_IDS(18, indirect, indirect_count, ALLOCATION),
    FIELD(19, saved, BOOL),
    FIELD(20, reason, STRING),
    FIELD(21, caveat, STRING),
    FIELD(22, stateful, BOOL),
    FIELD(23, state_since, U64),
    FIELD_ID(24, default_queue, QUEUE),
    FIELD_LIST(25, ranges, range_count, STRING),
    FIELD(26, namesakes, U64),
    FIELD(27, guessed_count, U64),
    FIELD(28, shared_memory, U64),
    FIELD(29, unseen, BOOL),
    FIELD(30, cluster[0], U64),
    FIELD(31, cluster[1], U64),
    FIELD(32, cluster[2], U64),
    FIELD(33, cooperative, BOOL),
    FIELD_STRUCTS(34, textures, texture_count, texture_schema),
    FIELD(35, stack_size, U64),
    FIELD(36, print_buffer_size, U64),
    FIELD(37, heap_size, U64),
    FIELD(38, carveout, U32),
    FIELD(44, operation, STRING),
    FIELD(45, place, STRING),
    FIELD_ID(46, stack, CALL_PATH),
    FIELD_STRUCTS(47, labels, label_count, label_schema),
    FIELD(50, graph, U64),
    FIELD(51, graph_run, U64),
    FIELD(52, whole, BOOL),
    FIELD(60, held, BOOL),
    FIELD(61, cut_short, BOOL),
};
SCHEMA(launch, .keyed = true, .valid = launch_is_valid);
#undef RECORD

#define RECORD struct clc_span
static const struct clc_field span_fields[] = {
    FIELD(1, offset, U64),
    FIELD(2, size, U64),
};
SCHEMA(span, .keyed = false);
#undef RECORD

#define RECORD struct clc_blank
static const struct clc_field blank_fields[] = {
    FIELD(1, offset, U64),
    FIELD(2, size, U64),
    FIELD(3, content, CONTENT),
};
SCHEMA(blank, .keyed = false);
#undef RECORD

#define RECORD struct clc_version
static const struct clc_field version_fields[] = {
    FIELD_ID(1, allocation, ALLOCATION),
    FIELD(2, content, CONTENT),
    FIELD_STRUCTS(3, unwritten, unwritten_count, span_schema),
    FIELD(4, first, CONTENT),
    FIELD_STRUCTS(5, blanks, blank_count, blank_schema),
    FIELD(6, first_is_late, BOOL),
};
SCHEMA(version, .keyed = false, .valid = version_is_valid);
#undef RECORD

#define RECORD struct clc_snapshot
static const struct clc_field snapshot_fields[] = {
    FIELD_STRUCTS(1, versions, version_count, version_schema),
    FIELD(2, reason, STRING),
    FIELD(3, caveat, STRING),
    FIELD(4, unseen, BOOL),
};
SCHEMA(snapshot, .keyed = true);
#undef RECORD

#define RECORD struct clc_command
static const struct clc_field command_fields[] = {
    FIELD(1, call, U64),
    FIELD_ID(2, queue, QUEUE),
    FIELD_ID(3, device, DEVICE),
    FIELD(4, kind, U32),
    FIELD(5, status, I64),
    FIELD(6, bytes, U64),
    FIELD_ID(7, source, ALLOCATION),
    FIELD_ID(8, target, ALLOCATION),
    FIELD(9, host_ns, U64),
    FIELD(10, host_span_ns, U64),
    FIELD(11, timed, BOOL),
    FIELD_AFTER(12, queued_ns, host_ns),
    FIELD_AFTER(13, submit_ns, queued_ns),
    FIELD_AFTER(14, start_ns, submit_ns),
    FIELD_AFTER(15, end_ns, start_ns),
};
SCHEMA(command, .keyed = true);
#undef RECORD

#define RECORD struct clc_trouble
static const struct clc_field trouble_fields[] = {
    FIELD(1, kind, U32),
    FIELD(2, call, U64),
    FIELD(3, launch, U64),
    FIELD(4, what, STRING),
};
SCHEMA(trouble, .keyed = false);
#undef RECORD

#define RECORD struct clc_overhead
static const struct clc_field overhead_fields[] = {
    FIELD(1, call, U64),
    FIELD(2, start_ns, U64),
    FIELD(3, duration_ns, U64),
    FIELD(4, what, STRING),
};
SCHEMA(overhead, .keyed = false);
#undef RECORD

#define RECORD struct clc_host_data
static const struct clc_field host_data_fields[] = {
    FIELD_ID(1, allocation, ALLOCATION), FIELD(2, offset, U64),    FIELD(3, read_back, BOOL),
    FIELD(4, content, CONTENT),          FIELD(5, reason, STRING),
};
SCHEMA(host_data, .keyed = true);
#undef RECORD

#define RECORD struct clc_printed
static const struct clc_field printed_fields[] = {
    FIELD(1, text, CONTENT),
    FIELD(2, reason, STRING),
    FIELD(3, mingled, BOOL),
};
SCHEMA(printed, .keyed = true);
#undef RECORD

#define RECORD struct clc_piece
static const struct clc_field piece_fields[] = {
    FIELD(1, offset, U64),
    FIELD(2, size, U64),
    FIELD(3, by, U32),
    FIELD_ID(4, kernel, KERNEL),
    FIELD(5, launch, U64),
    FIELD(6, ordinal, U64),
    FIELD_LIST(7, ranges, range_count, STRING),
    FIELD(8, argument, I64),
    FIELD(9, name, STRING),
    FIELD(10, position, I64),
    FIELD_OPTIONAL(11, image, image_schema),
};
SCHEMA(piece, .keyed = false);
#undef RECORD

#define RECORD struct clc_result
static const struct clc_field result_fields[] = {
    FIELD(1, kind, U32),
    FIELD(2, thread, U32),
    FIELD(3, function, STRING),
    FIELD(4, size, U64),
    FIELD(5, content, CONTENT),
    FIELD(6, reason, STRING),
    FIELD_STRUCTS(7, pieces, piece_count, piece_schema),
    FIELD(8, host_layout[0], U64),
    FIELD(9, host_layout[1], U64),
    FIELD(10, host_layout[2], U64),
};
SCHEMA(result, .keyed = true, .valid = result_is_valid);
#undef RECORD

static const struct clc_schema end_schema = {"end", sizeof(struct clc_end), .keyed = true};
static const struct clc_schema free_schema = {"free", sizeof(struct clc_free), .keyed = true};
static const struct clc_schema needs_schema = {"needs", sizeof(struct clc_needs), .keyed = true};

static const struct clc_schema *const schemas[] = {
    [CLC_RECORD_FUNCTION] = &function_schema,
    [CLC_RECORD_PROCESS] = &process_schema,
    [CLC_RECORD_END] = &end_schema,
    [CLC_RECORD_NOTE] = &note_schema,
    [CLC_RECORD_PLATFORM] = &platform_schema,
    [CLC_RECORD_DEVICE] = &device_schema,
    [CLC_RECORD_QUEUE] = &queue_schema,
    [CLC_RECORD_BUILD] = &build_schema,
    [CLC_RECORD_KERNEL] = &kernel_schema,
    [CLC_RECORD_ALLOCATION] = &allocation_schema,
    [CLC_RECORD_LAUNCH] = &launch_schema,
    [CLC_RECORD_INPUTS] = &snapshot_schema,
    [CLC_RECORD_OUTPUTS] = &snapshot_schema,
    [CLC_RECORD_EXECUTION] = &command_schema,
    [CLC_RECORD_COMMAND] = &command_schema,
    [CLC_RECORD_OVERHEAD] = &overhead_schema,
    [CLC_RECORD_FREE] = &free_schema,
    [CLC_RECORD_BINARY] = &binary_schema,
    [CLC_RECORD_HOST_DATA] = &host_data_schema,
    [CLC_RECORD_PRINTED] = &printed_schema,
    [CLC_RECORD_RESULT] = &result_schema,
    [CLC_RECORD_NEEDS] = &needs_schema,
    [CLC_RECORD_TROUBLE] = &trouble_schema,
    [CLC_RECORD_WINDOW] = &clc_window_schema,
    [CLC_RECORD_STOP] = &clc_stop_schema,
    [CLC_RECORD_DIGESTS] = &clc_digests_schema,
};

const struct clc_schema *clc_schema_of(unsigned kind)
{
    if (kind < CLC_COUNT(schemas))
        return schemas[kind];
    return kind >= CLC_FIRST_PROFILE_KIND ? clc_profile_schema_of(kind) : NULL;
}
