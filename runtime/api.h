#ifndef ARRAYC_RUNTIME_DECLARED
#define ARRAYC_RUNTIME_DECLARED

#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

/* What each function returns. After an error, results and inout arrays hold unspecified values. */
enum {
    ARRAYC_OK = 0,
    ARRAYC_ERROR_ARGUMENT = 1,   /* a bad size or pointer, or written arrays that overlap */
    ARRAYC_ERROR_SHAPE = 2,      /* extents that differ, or the min or max of nothing */
    ARRAYC_ERROR_INDEX = 3,      /* an index out of range */
    ARRAYC_ERROR_ARITHMETIC = 4, /* integer division by zero, negative integer power, step of zero */
    ARRAYC_ERROR_ASSERT = 5,     /* a failed assert */
    ARRAYC_ERROR_MEMORY = 6,     /* no memory for an array */
    ARRAYC_ERROR_DEVICE = 7      /* a CPU too old for this build, or a driver or GPU that is missing */
};

/* The message of the last call that failed on this thread. */
const char* arrayc_last_error(void);
/* How many threads a call may use. A count below 1 restores the default. */
void arrayc_set_threads(int count);
int arrayc_get_threads(void);

enum { ARRAYC_DEVICE_CPU = 0, ARRAYC_DEVICE_CUDA = 1, ARRAYC_DEVICE_OPENCL = 2 };

typedef struct arrayc_device {
    int kind;
    int index; /* among those of its kind */
    char name[256];
} arrayc_device;

/* Fills in up to `room` devices, and returns how many there are: the CPU, and the GPUs that the
   libraries in this process can use. */
int arrayc_list_devices(arrayc_device* devices, int room);

/* An ordered queue on one device. After an error it skips its work until the next arrayc_await. */
typedef struct arrayc_context arrayc_context;

int arrayc_context_create(int kind, int index, arrayc_context** context);
/* On a group of this many CPU threads, which no other such context has. */
int arrayc_context_create_cpu(int threads, arrayc_context** context);
/* On the caller's CUstream or cudaStream_t. All work is in that stream when a call returns. */
int arrayc_context_create_cuda(int index, void* stream, arrayc_context** context);
/* Awaits the context, and frees it and its arrays even if that returns an error. */
int arrayc_context_destroy(arrayc_context* context);
/* Waits for the queued work, and returns the first error since the last await. */
int arrayc_await(arrayc_context* context);

/* The pointer may be offset, but only that of a CPU context may be dereferenced. */
int arrayc_allocate(arrayc_context* context, int64_t bytes, void** array);
/* After the queued work. */
int arrayc_free(arrayc_context* context, void* array);
/* These two wait for the queued work, and return when the copy is done. */
int arrayc_copy_from_host(arrayc_context* context, void* target, const void* source, int64_t bytes);
int arrayc_copy_to_host(arrayc_context* context, void* target, const void* source, int64_t bytes);

enum {
    ARRAYC_BOOL,
    ARRAYC_I8,
    ARRAYC_I16,
    ARRAYC_I32,
    ARRAYC_I64,
    ARRAYC_U8,
    ARRAYC_U16,
    ARRAYC_U32,
    ARRAYC_U64,
    ARRAYC_F32,
    ARRAYC_F64,
    ARRAYC_C64,
    ARRAYC_C128
};
enum { ARRAYC_ADD, ARRAYC_MULTIPLY, ARRAYC_MIN, ARRAYC_MAX, ARRAYC_COPY };

/* target = target OPERATION source, on `count` elements. The source lives in the context `from`. */
typedef struct arrayc_merging {
    void* target;
    int operation;
    arrayc_context* from;
    const void* source;
    int type;
    int64_t count;
} arrayc_merging;

/* Queues the mergings in order. Each comes after what its source has queued so far, and before
   what that queues later. */
int arrayc_merge(arrayc_context* context, const arrayc_merging* mergings, int count);

/* Destroys every context, and gives back what the runtime holds on GPUs. No other call may be under
   way. Returns the first error that nobody has awaited. The next call starts again. */
int arrayc_shutdown(void);

/* The role of an argument. Strides and a length belong to the array before them. */
enum { ARRAYC_SIZE, ARRAYC_SCALAR, ARRAYC_INPUT, ARRAYC_INOUT, ARRAYC_OUTPUT, ARRAYC_STRIDES, ARRAYC_LENGTH };
enum { ARRAYC_ROW_MAJOR, ARRAYC_COLUMN_MAJOR, ARRAYC_STRIDED };
enum { ARRAYC_MAX_RANK = 8 };

/* One argument of an export's C function. */
typedef struct arrayc_argument {
    const char* name; /* as in the source; empty for a result that has none */
    int64_t role;
    int64_t type;
    int64_t rank;
    const char* const* dimensions; /* the source text of each */
    int64_t layout;
    int64_t alignment; /* in bytes */
    /* A size is the extent of the argument `source` on `source_axis`, less `source_offset`. */
    int64_t source;
    int64_t source_axis;
    int64_t source_offset;
} arrayc_argument;

/* A size or a scalar that goes by value, or else a pointer. */
typedef union arrayc_value {
    int64_t as_i64;
    int32_t as_i32;
    int16_t as_i16;
    int8_t as_i8;
    uint64_t as_u64;
    uint32_t as_u32;
    uint16_t as_u16;
    uint8_t as_u8;
    bool as_bool;
    float as_f32;
    double as_f64;
    const void* as_pointer;
} arrayc_value;

typedef struct arrayc_signature {
    const char* name;
    const char* comment;
    int64_t count;
    const arrayc_argument* arguments;
    int (*call)(const arrayc_value* values);         /* the export, with a value for each argument */
    int (*find_extents)(const arrayc_value* values); /* for the runtime's use */
} arrayc_signature;

/* That of each export in this library or program, and null after the last. */
const arrayc_signature* arrayc_signature_at(int64_t index);

/* Gives the number of elements of an array argument, and its extents unless `shape` is null, from
   the values of the sizes and scalars. After an error it gives the status, negated. */
int64_t arrayc_find_shape(const arrayc_signature* signature, const arrayc_value* values, int64_t argument,
                          int64_t* shape);

typedef struct arrayc_array {
    const void* data;
    int64_t type;
    int64_t rank;
    int64_t extents[ARRAYC_MAX_RANK];
    int64_t strides[ARRAYC_MAX_RANK]; /* in elements */
} arrayc_array;

/* In these two, `arrays` and `values` have an entry for each argument. The first sets the sizes in
   `values` from the arrays of the parameters. The second does so too, checks every array of rank 1
   or more, sets their pointers and strides, and makes the call. */
int arrayc_find_sizes(const arrayc_signature* signature, const arrayc_array* arrays, arrayc_value* values);
int arrayc_call(const arrayc_signature* signature, const arrayc_array* arrays, arrayc_value* values);

#ifdef __GNUC__
#define ARRAYC_INLINE __attribute__((__unused__)) static inline
#else
#define ARRAYC_INLINE static inline
#endif

#endif
