/* What a capture says about a process, its objects and its launches, as plain structs.
 * schemas.c gives each its encoding. In a decoded record, strings are never NULL, and all memory
 * belongs to the arena that was passed in. Object ids start at 1, and 0 means none. Times are
 * nanoseconds of CLOCK_MONOTONIC unless a field says otherwise. */
#ifndef CLC_FORMAT_RECORD_RECORDS_H
#define CLC_FORMAT_RECORD_RECORDS_H

#include "base/buffer.h"
#include "base/settings.h"
#include "base/spans.h"
#include "format/store/content.h"

/* These numbers are on disk: never change or reuse one. */
enum clc_kind {
    CLC_RECORD_ENTRY = 1,  /* see call.h */
    CLC_RECORD_RETURN = 2, /* see call.h */
    CLC_RECORD_FUNCTION = 3,
    CLC_RECORD_PROCESS = 4,
    CLC_RECORD_END = 5,
    CLC_RECORD_NOTE = 6,
    CLC_RECORD_PLATFORM = 7,
    CLC_RECORD_DEVICE = 8,
    CLC_RECORD_QUEUE = 9,
    CLC_RECORD_BUILD = 10,
    CLC_RECORD_KERNEL = 11,
    CLC_RECORD_ALLOCATION = 12,
    CLC_RECORD_LAUNCH = 13,
    CLC_RECORD_INPUTS = 14,    /* struct clc_snapshot */
    CLC_RECORD_OUTPUTS = 15,   /* struct clc_snapshot */
    CLC_RECORD_EXECUTION = 16, /* struct clc_command, for a launch */
    CLC_RECORD_COMMAND = 17,   /* struct clc_command, for anything else */
    CLC_RECORD_OVERHEAD = 18,
    CLC_RECORD_FREE = 19,
    CLC_RECORD_BINARY = 20,
    CLC_RECORD_HOST_DATA = 21,
    CLC_RECORD_PRINTED = 22,
    CLC_RECORD_RESULT = 23,
    CLC_RECORD_NEEDS = 24,
    CLC_RECORD_TROUBLE = 25,
    CLC_RECORD_WINDOW = 29, /* these three: see long_run.h */
    CLC_RECORD_STOP = 30,
    CLC_RECORD_DIGESTS = 31,
    CLC_FIRST_PROFILE_KIND = 32, /* up to 47: see profile.h */
    CLC_KIND_LIMIT = 64,
};

/* A function's id is its domain and its number there. */
#define CLC_FUNCTION_ID(domain, number) ((uint32_t)(domain) << 12 | (uint32_t)(number))
#define CLC_FUNCTION_DOMAIN(id) ((id) >> 12)

struct clc_parameter {
    const char *name;
    const char *type; /* names a type of the API description, which says how to show the value */
    bool at_return;   /* the value is in the return record, not in the entry */
};

struct clc_function {
    uint64_t id;
    const char *name;
    const char *status_type; /* "" where the function has no status */
    const char *result_type; /* "" where it returns nothing, or only its status */
    struct clc_parameter *parameters;
    size_t parameter_count;
};

/* The first record of a stream. Its id is 0. */
struct clc_process {
    uint64_t id;
    uint64_t pid, parent_pid;
    const char *host, *rank, *directory, *tool_version;
    const char **arguments;
    size_t argument_count;
    const char **environment; /* NAME=VALUE, only those that affect a compute runtime */
    size_t environment_count;
    uint64_t start_ns, start_unix_ns;
    uint32_t memory_mode;
    const char *selection; /* of --kernel, or "" */
    const char *derived;   /* "trim", "golden" or "replay" where a tool made it, else "" */
    /* Every read-back has a host_data record, and every saved launch that printed a record. */
    bool keeps_results;
    bool all_launches; /* a derived stream holds every launch of its run */
};

/* The process reached exit(). Its id is 0. Late calls may follow. */
struct clc_end {
    uint64_t id;
};

/* Only a reader of this format version, or a later one, gets the stream right. */
struct clc_needs {
    uint64_t id;
};

enum clc_note_kind {
    CLC_NOTE_INFO,
    CLC_NOTE_INCOMPLETE,       /* something that was asked for is missing; the text says why */
    CLC_NOTE_UNKNOWN_FUNCTION, /* the text is the name of an extension function passed through */
    CLC_NOTE_REPLACED,         /* the text is the KERNEL=FILE of a kernel that ran */
    CLC_NOTE_NOT_REPLACED,     /* the text says why the app's own ran */
};

struct clc_note {
    uint32_t kind;
    const char *text;
};

struct clc_property {
    const char *name, *value;
};

struct clc_platform {
    uint64_t id;
    const char *name, *vendor, *version;
    struct clc_property *properties;
    size_t property_count;
};

struct clc_device {
    uint64_t id, platform, parent;
    uint32_t domain;
    const char *name, *vendor, *version, *driver;
    uint64_t type; /* cl_device_type */
    uint32_t compute_units;
    bool shares_host_memory;
    struct clc_property *properties;
    size_t property_count;
};

struct clc_queue {
    uint64_t id, context, device;
    uint64_t properties; /* as the app asked for them */
    uint64_t size;       /* of a device-side queue */
};

/* A plain text file in the capture, found by its hash. Size 0 is an empty text. */
struct clc_text {
    uint64_t size;
    struct clc_hash hash;
};

/* A file that `#include` reached, or a header given to clCompileProgram. */
struct clc_include {
    const char *name; /* as the directive, or the call, spells it */
    const char *path; /* where it was found; "" for a header given to the call */
    uint32_t parent;  /* 0: the program's source names it; N: includes[N - 1] does */
    struct clc_text text;
    const char *operand; /* no longer written: the macro that gave the name */
    const char *folder;  /* where `name` was looked up; "" for an absolute name, or if unknown */
};

struct clc_constant {
    uint32_t id;
    struct clc_bytes value;
};

enum clc_origin {
    CLC_ORIGIN_SOURCE,
    CLC_ORIGIN_IL,
    CLC_ORIGIN_BINARY,
    CLC_ORIGIN_BUILT_IN,
    CLC_ORIGIN_LINK,
};

struct clc_build_result {
    uint64_t device;
    int64_t status; /* cl_build_status */
    const char *log;
    struct clc_content binary; /* what the app supplied, for CLC_ORIGIN_BINARY */
};

/* One build, compilation or link of a program. Building a program again makes another. */
struct clc_build {
    uint64_t id, program, call;
    uint32_t origin;
    bool compile_only;
    const char *options;    /* as the app gave them */
    const char *directory;  /* the working directory, which relative -I options start from */
    struct clc_text source; /* all strings, joined */
    struct clc_content il;
    const char *built_in_names;
    struct clc_include *includes;
    size_t include_count;
    struct clc_constant *constants;
    size_t constant_count;
    uint64_t *inputs; /* the builds that were linked */
    size_t input_count;
    struct clc_build_result *results;
    size_t result_count;
    const char **folders; /* that #include searches, in order; if none, those of the options */
    size_t folder_count;
    bool searched; /* the names in its directives do not alone tell which headers they mean */
};

/* The binary that a device made of a build. Its id is the build's. */
struct clc_binary {
    uint64_t id;
    struct clc_build_result *results; /* only `device` and `binary` */
    size_t result_count;
};

/* From clGetKernelArgInfo; names are "" and qualifiers 0 where the driver has none. */
struct clc_kernel_parameter {
    const char *name, *type;
    uint32_t address_space, access;
    uint64_t qualifiers;
};

struct clc_kernel_limits {
    uint64_t device;
    uint64_t work_group_size, preferred_multiple, local_memory, private_memory;
    uint64_t required_size[3];
};

struct clc_kernel {
    uint64_t id, build;
    const char *name, *attributes;
    struct clc_kernel_parameter *parameters;
    size_t parameter_count;
    struct clc_kernel_limits *limits;
    size_t limit_count;
    const char *symbol; /* as its module has it, where that is not `name`; else "" */
};

/* Unused dimensions are 1. An image that is its own allocation is saved without padding, and its
 * pitches say so; one made from a buffer has the pitches it has in that buffer. */
struct clc_image {
    uint32_t type, channel_order, channel_type, pixel_size;
    uint64_t width, height, depth, layers;
    uint64_t row_pitch, slice_pitch;
};

enum clc_allocation_kind {
    CLC_ALLOCATION_BUFFER,
    CLC_ALLOCATION_IMAGE,
    CLC_ALLOCATION_SVM,
    CLC_ALLOCATION_USM_HOST,
    CLC_ALLOCATION_USM_DEVICE,
    CLC_ALLOCATION_USM_SHARED,
    CLC_ALLOCATION_PIPE,
};

struct clc_allocation {
    uint64_t id, context, call;
    uint32_t kind;
    uint64_t size, flags;
    uint64_t address, alignment; /* of SVM and USM */
    struct clc_image image;
    uint32_t packet_size, packet_count; /* of a pipe */
    const char *symbol;                 /* of a CUDA module's variable, else "" */
};

/* An allocation's last user is gone. The id is the allocation's. A stream that has a window says
 * the same of queues and builds. */
struct clc_free {
    uint64_t id;
};

enum clc_argument_kind {
    CLC_ARGUMENT_UNKNOWN, /* set in a way that we cannot follow */
    CLC_ARGUMENT_VALUE,
    CLC_ARGUMENT_LOCAL,
    CLC_ARGUMENT_NULL,
    CLC_ARGUMENT_BUFFER,
    CLC_ARGUMENT_IMAGE,
    CLC_ARGUMENT_POINTER, /* SVM or USM; allocation 0 is a system pointer of unknown extent */
    CLC_ARGUMENT_SAMPLER,
    CLC_ARGUMENT_PIPE,
    CLC_ARGUMENT_QUEUE,
};

struct clc_sampler {
    bool normalized;
    uint32_t addressing, filter;
};

/* A memory argument is a view: `size` bytes at `offset` of an allocation. A pointer's view runs to
 * the allocation's end, although its kernel may reach all of the allocation. */
struct clc_argument {
    uint32_t kind;
    struct clc_bytes value;
    uint64_t object; /* equal for two arguments that were one handle */
    uint64_t allocation, offset;
    uint64_t size;  /* also of local memory */
    uint64_t flags; /* cl_mem_flags of the handle */
    struct clc_image *image;
    struct clc_sampler *sampler;
};

#define CLC_MAX_RANK 16

struct clc_label_axis {
    uint64_t size;
    int64_t stride; /* in bytes; it may be 0 or negative, and may leave gaps */
};

/* The array that an argument points into, as the app described it. See format/record/label.h. */
struct clc_label {
    uint32_t argument, position;       /* of the pointer in a by-value argument; else 0 */
    uint64_t allocation, offset, size; /* all the bytes that it spans */
    const char *name, *type;
    struct clc_label_axis *axes;
    size_t rank;
    /* Where a pool handed its bytes out: the id of the next launch at that time, plus 1. Else 0. */
    uint64_t born;
    bool fresh;      /* and no launch, copy or fill has had them since: they hold junk */
    bool incidental; /* it is none of the operator's arrays, so the pointer may be junk */
};

/* A texture or surface object of CUDA's. Each list of numbers has the members of a descriptor. */
struct clc_texture {
    uint64_t handle;
    uint32_t resource;     /* CUresourcetype */
    uint64_t *allocations; /* its linear memory, or an image for each level of its array */
    size_t allocation_count;
    uint64_t offset, pitch; /* of linear memory */
    uint64_t *layout;       /* CUDA_ARRAY3D_DESCRIPTOR; without rows, `Width` is in bytes */
    size_t layout_count;
    uint64_t *sampling; /* CUDA_TEXTURE_DESC; none for a surface */
    size_t sampling_count;
    uint64_t *view; /* CUDA_RESOURCE_VIEW_DESC, or none */
    size_t view_count;
};

struct clc_launch {
    uint64_t id, call, kernel, queue, device;
    uint64_t ordinal; /* how many launches of a kernel with this name came before */
    uint32_t domain;
    uint32_t dimensions;
    uint64_t offset[3], global[3], local[3]; /* `local` is all 0 where the app passed NULL */
    struct clc_argument *arguments;
    size_t argument_count;
    uint64_t *indirect; /* allocations that it may reach through stored pointers */
    size_t indirect_count;
    uint64_t
        guessed_count;  /* so many at its end were not named by the app: only a word led there */
    bool saved;         /* an inputs record and an outputs record were to follow */
    const char *reason; /* why it cannot be replayed, or "" */
    const char *caveat; /* why a replay that differs proves nothing, or "" */
    /* Set where the program has program-scope variables or the launch uses a pipe: the launches
     * from `state_since` on that share its build, or a pipe, made the state that it starts from. */
    bool stateful;
    uint64_t state_since;
    uint64_t default_queue; /* the device-side queue that it may enqueue to */
    const char **ranges;    /* the marker ranges that were open at the enqueue */
    size_t range_count;
    uint64_t namesakes;     /* in an excerpt: how many launches of this name its run had */
    uint64_t shared_memory; /* the dynamic bytes that a CUDA launch asks for */
    bool unseen; /* it may write memory that the host reads with no call, and no capture holds */
    uint64_t cluster[3]; /* in blocks; all 0 where a CUDA launch asks for none */
    bool cooperative;
    struct clc_texture *textures; /* that it may use, in order of handle */
    size_t texture_count;
    uint64_t stack_size, print_buffer_size, heap_size; /* where the app set CUDA's limit, else 0 */
    uint32_t carveout; /* the percentage that it prefers as shared memory, plus 1; or 0 */
    const char *operation, *place; /* such as "aten::sqrt" and "model.py:88", or "" */
    uint64_t stack;                /* a call path of the app's interpreter */
    struct clc_label *labels;      /* in order of argument and position */
    size_t label_count;
    uint64_t graph;     /* counts the process's executable graphs from 1; 0: it was in none */
    uint64_t graph_run; /* counts that graph's runs from 1 */
    bool whole;     /* the driver ran its graph in one piece, so its call's command stands for it */
    bool held;      /* capture made it wait for a launch on another queue that shares its memory */
    bool cut_short; /* a bound ended the search for pointers, so it may reach more than is listed */
};

/* Bytes of an input that a copy for sharing replaced with zeros. Where `content` has a size, they
 * are zeros in the output too, and it has their hash or 0. Else the launch overwrote them. */
struct clc_blank {
    uint64_t offset, size;
    struct clc_content content;
};

struct clc_version {
    uint64_t allocation;
    struct clc_content content;
    /* In inputs only. A byte in `unwritten` that still equals the same byte of `first`, the first
     * version seen, is one that nothing ever wrote. */
    struct clc_span *unwritten;
    size_t unwritten_count;
    struct clc_content first;
    struct clc_blank *blanks; /* in inputs only */
    size_t blank_count;
    bool first_is_late; /* the host may have written before `first` was taken */
};

/* The memory that a launch can reach, before or after it. The id is the launch's. */
struct clc_snapshot {
    uint64_t id;
    struct clc_version *versions;
    size_t version_count;
    const char *reason; /* why the versions are missing, or "" */
    const char *caveat; /* as for a launch */
    bool unseen;        /* likewise */
};

enum clc_command_kind {
    CLC_COMMAND_OTHER,
    CLC_COMMAND_KERNEL,
    CLC_COMMAND_WRITE, /* host to device */
    CLC_COMMAND_READ,  /* device to host */
    CLC_COMMAND_COPY,
    CLC_COMMAND_FILL,
    CLC_COMMAND_MAP,
    CLC_COMMAND_UNMAP,
    CLC_COMMAND_MIGRATE,
};

/* A command that a device finished. The id is the launch's in an execution, else the call's. */
struct clc_command {
    uint64_t id, call, queue, device;
    uint32_t kind;
    int64_t status; /* negative: it failed */
    uint64_t bytes;
    uint64_t source, target; /* allocations */
    /* The host's clock just before the driver took the command, and for how long it held us. */
    uint64_t host_ns, host_span_ns;
    /* The device's clock. `timed` is false where the driver gave no times. */
    bool timed;
    uint64_t queued_ns, submit_ns, start_ns, end_ns;
};

enum clc_trouble_kind {
    CLC_TROUBLE_FAULT, /* the device faulted while it ran the command */
    CLC_TROUBLE_SLOW,  /* the command has been running for a second */
    CLC_TROUBLE_OVER,  /* that command has ended after all */
};

/* What became of a command that a device had begun. */
struct clc_trouble {
    uint32_t kind;
    uint64_t call;
    uint64_t launch;  /* its id plus 1; 0 where the command is no single launch */
    const char *what; /* of a fault, as in "an illegal memory access" */
};

/* Time that capture itself took on a thread. */
struct clc_overhead {
    uint64_t call, start_ns, duration_ns;
    const char *what;
};

/* Bytes that crossed between the host and an allocation. The id is the call's. */
struct clc_host_data {
    uint64_t id, allocation, offset;
    bool read_back;             /* else an upload */
    struct clc_content content; /* rows are packed; a read-back may have only its hash */
    const char *reason;         /* why the bytes could not be taken, or "" */
};

/* What a saved launch printed. The id is the launch's. */
struct clc_printed {
    uint64_t id;
    struct clc_content text;
    const char *reason; /* why the text could not be taken, or "" */
    bool mingled;       /* launches ran side by side, and one of them has the text of all */
};

enum clc_author {
    CLC_BY_NOTHING,
    CLC_BY_LAUNCH,
    CLC_BY_UPLOAD,
    CLC_BY_COPY,
    CLC_BY_FILL,
    CLC_BY_HOST,
};

/* Some bytes of a result, and the launch whose argument gives them their type and rules. */
struct clc_piece {
    uint64_t offset, size;
    uint32_t by;     /* what wrote them last; where that is a launch, it is this one */
    uint64_t kernel; /* 0: no launch had them */
    uint64_t launch, ordinal;
    const char **ranges;
    size_t range_count;
    int64_t argument; /* negative: other memory, which rules know by `name` */
    const char *name;
    int64_t position; /* in bytes from where the argument points */
    struct clc_image *image;
};

enum clc_result_kind {
    CLC_RESULT_READ,
    CLC_RESULT_WRITABLE_MAP,
    CLC_RESULT_SHARED,
    CLC_RESULT_LINES,
    CLC_RESULT_TEXT,
};

/* Something that the app got back, in a stream that keeps no calls. Ids count from 0. */
struct clc_result {
    uint64_t id;
    uint32_t kind;
    uint32_t thread; /* counts the threads that got results, from 0 */
    const char *function;
    uint64_t size;
    struct clc_content content; /* of size 0 where it is missing */
    const char *reason;         /* why it is, or "" */
    struct clc_piece *pieces;   /* in order, and none overlaps another */
    size_t piece_count;
    /* Of a read by rows: the origin in the app's memory, and the pitches; 0 where it is packed. */
    uint64_t host_layout[3];
};

#endif
