/* The tables that the generator makes from an API's YAML description. They are constant, so any
 * thread may read them. A call's arguments lie in 8-byte slots, one for each parameter. */
#ifndef CLC_FORMAT_API_DESCRIPTION_H
#define CLC_FORMAT_API_DESCRIPTION_H

#include "format/record/records.h"

#include <string.h>

#define CLC_API_MAX_PARAMETERS 16

/* What a value of a type means, and so which kind of value records it. A pointer or a handle that
 * is NULL is recorded as CLC_VALUE_NULL, and one that cannot be followed as CLC_VALUE_ADDRESS. */
enum clc_api_class {
    CLC_CLASS_UNSIGNED,
    CLC_CLASS_SIGNED,
    CLC_CLASS_VERSION,    /* unsigned: major, minor and patch in 10, 10 and 12 bits */
    CLC_CLASS_ENUM,       /* unsigned, with `constants` */
    CLC_CLASS_STATUS,     /* signed, with `constants` */
    CLC_CLASS_BITS,       /* unsigned, with `constants` */
    CLC_CLASS_HANDLE,     /* an object */
    CLC_CLASS_ADDRESS,    /* an address that is only the app's business, such as user data */
    CLC_CLASS_HOST,       /* the address of host memory whose bytes are in a host data record */
    CLC_CLASS_POINTER,    /* an address that may lie in SVM, USM or a mapped region */
    CLC_CLASS_CALLBACK,   /* the address of a function */
    CLC_CLASS_STRING,     /* a pointer to text: a string, or a text where it is long */
    CLC_CLASS_CHARACTERS, /* text in place, as in a struct or a query's result: a string */
    CLC_CLASS_STRUCT,     /* a list of its `members`; a union too */
    CLC_CLASS_PROPERTIES, /* a word of a property list, whose keys are the `constants` */
    CLC_CLASS_REAL,       /* unsigned: the 32 bits of a float */
    CLC_CLASS_BYTES,      /* an opaque struct: bytes */
};

struct clc_api_constant {
    const char *name;
    int64_t value;
    const struct clc_api_type *type; /* of a query's result or a property's value, else NULL */
    bool many;                       /* there is an array of them; a 0 ends a property's */
};

struct clc_api_member {
    const char *name;
    const struct clc_api_type *type;
    size_t offset, size;
    bool is_array;   /* in place: a list */
    bool is_pointer; /* to one `type`, or to as many as the member `count` says */
    int8_t count;    /* an index, or -1 */
    /* Unless this is 0, the member is CLC_VALUE_ABSENT where it has no bit for the value of the
     * last enum before it, or of the parameter's `selector`. */
    uint64_t when;
};

struct clc_api_type {
    const char *name;
    enum clc_api_class class;
    size_t size;
    const struct clc_api_constant *constants;
    size_t constant_count;
    const struct clc_api_member *members;
    size_t member_count;
};

/* How a parameter's slot leads to what is recorded. "The count" is the value of parameter `count`,
 * less `less`, or else `fixed`. An output of a call that failed is CLC_VALUE_ABSENT, unless it is
 * `always`. */
enum clc_api_role {
    CLC_ROLE_VALUE,      /* the slot is a `type` */
    CLC_ROLE_IN,         /* points to one `type`, or with a count to a list of them */
    CLC_ROLE_OUT,        /* the same, filled by the call, with no more than `*written` items */
    CLC_ROLE_ERRCODE,    /* points to where the status goes */
    CLC_ROLE_PROPERTIES, /* a flat list of every word, the closing 0 too */
    CLC_ROLE_BYTES,      /* the count's bytes: bytes, or a content where they are many */
    CLC_ROLE_ARGUMENT,   /* the same, or an object where the bytes are a live handle */
    CLC_ROLE_CONTENT,    /* the count's bytes as a content */
    CLC_ROLE_SOURCES,    /* a list of texts, with sizes in the array `lengths` */
    CLC_ROLE_BINARIES,   /* a list of contents, with sizes in the array `lengths` */
    CLC_ROLE_SETTING,    /* the count's bytes, typed by the constant in `selector`, else bytes;
                          * with no count, as many as that type has */
    CLC_ROLE_INFO,       /* the same, filled by the call, with no more than `*written` bytes */
};

struct clc_api_parameter {
    const char *name;
    const struct clc_api_type *type;
    enum clc_api_role role;
    int8_t count, written, lengths, selector; /* parameter indexes, or -1 */
    uint8_t fixed;
    bool always;
    uint8_t less;
};

/* Parameter indexes, or -1. `source` and `target` are the memory object or pointer that is read
 * and written, and `size` is a plain byte count. */
struct clc_api_enqueue {
    enum clc_command_kind kind;
    int8_t queue, wait_count, wait_list, event, blocking, source, target, size;
};

/* What a function does that its parameters do not tell. */
enum clc_api_deed {
    CLC_DOES_NOTHING_MORE,
    CLC_DOES_WAIT,         /* returns once some of a device's work has ended */
    CLC_DOES_WATCH,        /* lets the app learn that without waiting: a query or a callback */
    CLC_DOES_BARRIER,      /* later commands of its queue wait for it */
    CLC_DOES_MARKER,       /* ends when the commands before it have */
    CLC_DOES_FREE,         /* gives up an address before the memory's last user may be gone */
    CLC_DOES_WRITE_UNSAID, /* may change memory, and does not say which bytes */
};

struct clc_api_function {
    const char *name; /* NULL in a row whose number is not in use */
    unsigned number;
    struct clc_function record;
    /* Calls `real` with the arguments in `slots`. A signed result is sign-extended. */
    uint64_t (*invoke)(void (*real)(void), const uint64_t *slots);
    const struct clc_api_parameter *parameters;
    size_t parameter_count;
    const struct clc_api_type *status; /* NULL where it has none */
    const struct clc_api_type *result; /* NULL where it returns nothing, or only its status */
    int8_t errcode;                    /* the index of the parameter with that role, or -1 */
    bool has_outputs, has_callback;
    enum clc_api_deed does;
    const struct clc_api_enqueue *enqueue; /* NULL unless it enqueues a command */
    /* An older signature, for devices whose `extension` has a version below `before`. */
    const char *extension;
    uint32_t before;
    const struct clc_api_function *older;
};

struct clc_api {
    enum clc_domain domain;
    const struct clc_api_function *functions; /* by number */
    size_t function_limit;
    const struct clc_api_type *types;
    size_t type_count;
};

/* -1 where it has none of that name. */
static inline int clc_api_parameter_index(const struct clc_api_function *function, const char *name)
{
    for (size_t i = 0; i < function->parameter_count; i++)
        if (*function->parameters[i].name == *name &&
            strcmp(function->parameters[i].name, name) == 0)
            return (int)i;
    return -1;
}

static inline bool clc_api_is_output(enum clc_api_role role)
{
    return role == CLC_ROLE_OUT || role == CLC_ROLE_ERRCODE || role == CLC_ROLE_INFO;
}

#endif
