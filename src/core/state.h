// The VM: everything that is mutable hangs off this struct, and nothing in src/ is a global.
#ifndef KILN_STATE_H
#define KILN_STATE_H

#include "core/assertions.h"
#include "core/options.h"

#include <kiln/port.h>
#include <kiln/private/layout.h>
#include <kiln/private/trimming.h>

#include <stdatomic.h>

#define KN_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define KN_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define KN_NOINLINE __attribute__((noinline))
// Where a compiler does not inline one of these, as it seldom does for size, it calls the one copy
// in object/inlines.c. Were they static, each file would have a copy of its own.
#ifndef KN_INLINE
#define KN_INLINE inline
#endif
// A build for size inlines next to nothing. A quick one inlines the first kind of function wherever
// it is called, and inlines into the second kind all that it calls.
#if KILN_OPTION_QUICK && defined(__OPTIMIZE_SIZE__)
#define KN_TINY KN_INLINE __attribute__((always_inline))
#define KN_FLAT __attribute__((flatten))
#else
#define KN_TINY KN_INLINE
#define KN_FLAT
#endif
// For the rarer half of a function, so that in a quick build the other half saves no registers.
#if KILN_OPTION_QUICK
#define KN_APART KN_NOINLINE
#else
#define KN_APART
#endif
// Likewise where only a build for speed has the other half.
#if KILN_OPTION_SPEED
#define KN_ASIDE KN_NOINLINE
#else
#define KN_ASIDE
#endif
#define KN_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Goes before a literal that is only ever used as a format. In firmware it is a mark, by which the
// build knows that it may compress the text: see private/trimming.h.
#if KILN_OPTION_HOSTED
#define KN_PACKABLE ""
#else
#define KN_PACKABLE "\1"
#endif

// kiln_raise() for the two commonest types, which spares each caller the address of one.
KN_NORETURN void kn_type_error(KilnVm *vm, const char *format, ...);
KN_NORETURN void kn_value_error(KilnVm *vm, const char *format, ...);

// The core raises an everyday error with those, and any other with these, whose format is a
// literal. With KILN_OPTION_BRIEF such a one has only its type.
#define kn_raise(vm, type, ...) \
    (KILN_OPTION_BRIEF ? kn_brief_error(vm, type) : kiln_raise(vm, type, KN_PACKABLE __VA_ARGS__))
#define kn_raise_type_error(vm, ...) \
    (KILN_OPTION_BRIEF ? kn_brief_type_error(vm) : kn_type_error(vm, KN_PACKABLE __VA_ARGS__))
#define kn_raise_value_error(vm, ...) \
    (KILN_OPTION_BRIEF ? kn_brief_value_error(vm) : kn_value_error(vm, KN_PACKABLE __VA_ARGS__))
KN_NORETURN void kn_brief_error(KilnVm *vm, const KilnType *type);
KN_NORETURN void kn_brief_type_error(KilnVm *vm);
KN_NORETURN void kn_brief_value_error(KilnVm *vm);

// Marks a definition that a stand-in of private/trimming.h may replace.
#if KILN_OPTION_HOSTED
#define KN_REPLACEABLE
#else
#define KN_REPLACEABLE __attribute__((weak))
#endif

typedef struct CacheEntry CacheEntry;
typedef struct Catcher Catcher;
typedef struct Chunk Chunk;
typedef struct Frame Frame;
typedef struct List List;

enum {
    HEAP_GRANULE = sizeof(KilnObject), // every block's size is a multiple of this
    HEAP_EXACT_CLASSES = 16,           // free lists that hold one size each
    HEAP_CLASSES = 28,                 // and the rest, each twice as wide as the one before
    HEAP_GRAY_RING = KN_64_BIT ? 256 : 32,
    HEAP_SLICES = KN_64_BIT ? 8 : 4,
};

typedef struct FreeBlock {
    struct FreeBlock *next;
    uintptr_t bits;
} FreeBlock;

// A sweep that is under way: see sweep.c.
typedef struct Sweep {
    Chunk *chunks;               // those still to do; the first is being done
    Chunk **tail;                // near the end of the list of those that are done
    KilnObject *at, *dead;       // the next block of it, and the start of the dead ones before that
    char *reserve, *reserve_end; // a free block that is handed out meanwhile,
    char *reserve_next;          // up to here so far
} Sweep;

// What is left to mark of a long array, which is done from its end.
typedef struct Remainder {
    const KilnValue *items;
    size_t count;
    uint32_t top; // of the ring, when the array was met
} Remainder;

// The marking that is under way: see mark.c.
typedef struct Marker {
    bool depth_first;
    bool overflowed;  // some gray object is not in the ring
    bool cramped;     // there is no memory for a larger ring
    bool unlisted;    // the list of the unguarded is not being kept
    bool in_arena;    // what is being traced may still be being built, so it counts as unguarded
    bool verifying;   // kiln_mark() checks in place of marking
    bool calling_out; // to a `trace` or a `finalize`; only assertions keep it and read it
    uintptr_t *ring;
    uint32_t ring_size, top, gray_count, slice_count;
    size_t marked; // bytes in marked blocks
    size_t steps;
    KilnObject **unguarded;
    size_t unguarded_count, unguarded_size;
    Chunk *walked_chunk; // NULL unless the heap is being walked for gray objects
    KilnObject *walked;
#if KILN_OPTION_HOSTED
    uintptr_t *landmarks; // see landmarks.h; NULL in a cycle that does without
    size_t landmark_mask;
#endif
    Remainder slices[HEAP_SLICES];
    uintptr_t own_ring[HEAP_GRAY_RING];
} Marker;

// The stages of settling, in order: see settle.c.
typedef enum SettlingStage {
    STAGE_NONE,
    STAGE_CLASSES, // dead classes leave the VM's list
    STAGE_CLEAR,   // weak references to the dead are cleared
    STAGE_CONDEMN, // the dead that have a finalizer in Python are found,
    STAGE_ORDER,   // and revived
    STAGE_WEAKS,   // weak references that are dead themselves leave their list
    STAGE_SYMBOLS, // dead symbols leave their table
    STAGE_RELEASE, // finalizers in C run
} SettlingStage;

// How far a stage has got. It starts zeroed.
typedef union Cursor {
    size_t index;
    void *link; // the address of the pointer to the next entry
} Cursor;

typedef struct Settling {
    SettlingStage stage;
    Cursor cursor;
    struct Weak *last_cleared;
    // In `watched`: the end of the older entries, and of the newer ones that have been marked; and
    // how many have been moved to the front to stay.
    size_t watched_end, kept_end, survivors;
    size_t postponed, room_end; // in `due`
} Settling;

typedef struct Heap {
    char *next, *end; // the free run that is being handed out
    size_t used;      // bytes in blocks, but for those that the last marking found dead
    size_t threshold; // the collector has work to do when `used` would pass this
#if KILN_OPTION_TRACING
    size_t quick_threshold; // likewise, or 0 to keep the fast paths from going by an observer
#endif
    FreeBlock *free[HEAP_CLASSES];
    Chunk *chunks;
    size_t capacity;      // bytes in all chunks
    size_t limit;         // the most that it may be
    size_t step;          // the bytes that the collector may look at in one pause
    size_t most_garbage;  // the most to allocate before the collector has work to do
    size_t leeway;        // bytes of large blocks that this cycle may yet let off their steps
    bool fixed;           // the one chunk is the host's buffer
    bool paused;          // collect only when memory runs out
    bool marking;         // the write barrier is on
    bool wanted;          // kiln_collect_soon() waits for a cycle to begin
    Array *watched, *due; // see finalize.c
    size_t watched_count, due_count;
    struct Weak *weaks; // weak: those that have a target, latest first
#if KILN_OPTION_TRACING
    struct Observer *observer; // usually NULL
#endif
    Settling settling;
    Sweep sweep;
    Marker marker;
} Heap;

enum { HOST_ERRORS = 4, MOST_OPCODES = 128 };

// The values that the VM itself holds. The collector reads this as an array.
typedef struct Roots {
    KilnValue error; // being raised, or last reported to the host
    // For the host: see system/errors.c.
    KilnValue failures[HOST_ERRORS], lent_errors[HOST_ERRORS], error_text;
    Dict *modules;
    Module *owners;   // the modules whose functions are in ROM, latest first
    KilnValue states; // of the C modules that are in use, latest first
    Module *builtins; // NULL until it is imported
    Dict *side_table; // by address: what cannot be written to an object in ROM
    Dict *kept;       // by address: kiln_keep()'s values and their counts
    KilnValue argv, path, streams[2];
    List *started; // the modules that have hooks, in the order that they were set up
    KilnValue at_exit;
    struct Weak *cleared; // those whose `on_death` is still to be called
    struct Loop *loop;
    struct VirtualTime *virtual_time;
    struct Budget *budget;
#if KN_MAY_HAVE_THREADS
    KilnValue thread_dict; // the running thread's
#endif
#if KILN_OPTION_TRACING
    struct Tracer *tracer; // likewise: see vm/trace.h
#endif
} Roots;

// Why the interpreter should stop at its next safe point.
enum {
    ALERT_INTERRUPT = 1,
    ALERT_TERMINATE = 2,
    ALERT_DEATHS = 4,
    ALERT_TASKS = 8,
    ALERT_VIRTUAL_TIME = 16, // never cleared: that clock counts safe points
    ALERT_SAMPLE = 32,
    // See object/limits.h.
    ALERT_ABORT = 64,
    ALERT_ABORTING = 128,
    ALERT_DEADLINE = 256,
    ALERT_STEPS = 512,       // set for as long as they are counted
    ALERT_TURN = 1024,       // another thread is waiting: see threads.h
    ALERT_COLLECT = 1 << 15, // see kiln_collect_soon()
    // Set for as long as each instruction is traced, so that no shortcut passes any by.
    ALERT_TRACING = KILN_OPTION_TRACING << 14,
    ALERT_LIMITS = ALERT_ABORT | ALERT_ABORTING | ALERT_DEADLINE | ALERT_STEPS,
};

// What is used most comes first, where the shortest instructions reach it.
struct KilnVm {
    Frame *frame; // the running one, or `base_frame`
    atomic_uint alerts;
    uint32_t cache_factor; // of the cache's hash
    CacheEntry *cache;
    uintptr_t cache_mask; // of byte offsets into `cache`
    Array *arena;         // always has room for one more
    size_t arena_count;
    Catcher *catcher;
    KilnCleanup *cleanups;
    Heap heap;
    Roots roots;

    Frame *base_frame;
    Frame *marked_frame; // see vm/frame.c
    uint32_t recursion_limit;
    // The most digits in an int's text, or 0. A base that is no power of two takes quadratic time.
    uint32_t int_text_limit;
    uint32_t cache_misses; // may start below zero
    uintptr_t stack_limit; // the C stack must stay above this address
    _Atomic uintptr_t stack_trap;
    uintptr_t caller; // in a debug build: kiln_port_caller(), when the host last called

    Array *symbols; // weak: see object/symbol.c
    size_t symbol_count;
    uint32_t symbol_seed;
    struct Class *classes; // weak: the latest class
#if KILN_OPTION_HOSTED
    // The last tuple to be found in a table, and the key and the position that it matched. They are
    // not held, and each collection forgets them.
    struct {
        KilnValue sought, key;
        size_t position;
    } last_found;
#endif
    // Weak: see text/str_index.c.
    struct Milestones *milestones;
    size_t walked;
    const Str *cursor_str;
    uint32_t cursor_index, cursor_offset;
    uint64_t hurry_after_ns;       // when kiln_collect_soon() may take its next step
    struct KilnPrinting *printing; // the containers whose repr() is under way

    // See system/loop.h.
    KilnBell bell;
    atomic_uint listeners;             // an alert rings the bell only if there are some
    const struct Clock *_Atomic clock; // NULL for the port's
    const void *task_owner;            // the module whose hook or task is running
    bool has_bell, holding_tasks;

    KilnLoan *loans;            // weak: each is ended by the finalizer of its object
    const KilnUnicode *unicode; // NULL unless a module has the tables

    const struct Terminator *_Atomic terminator; // NULL until kiln_terminate() is called
    const KilnType *_Atomic abort_type;          // for ALERT_ABORT, or NULL for `kiln_aborted`
#if KN_MAY_HAVE_THREADS || KILN_OPTION_TRACING
    // What ALERT_INTERRUPT stands for: kiln_interrupt_with(), kiln_interrupt(), or both.
    void (*_Atomic interruption)(KilnVm *vm);
    atomic_uint is_interrupted; // a whole word, which every CPU can exchange
#endif
#if KN_MAY_HAVE_THREADS
    struct Threads *threads; // see threads.h
    KilnClaim *claims[16];   // by their subjects
    // The host's thread while it is in a call that may block, or else 0: see kn_rouse().
    _Atomic uintptr_t blocked;
    int pest;
    uint32_t turn_us; // 0 for the usual
    bool has_joined_threads, has_ended_threads;
#endif
    KilnImporter importer;
    void (*flusher)(KilnVm *vm);
    // A profiler's answer to ALERT_SAMPLE. While there is one, each statement is compiled with a
    // safe point at its end, so that its time is not put down to a later line.
    void (*sampler)(KilnVm *vm);
    bool lacks_text; // kiln_to_text() has failed, and the host has not looked
    bool closing;
    bool opening;          // the modules' `init` hooks are running
    bool start_failed;     // a hook has failed, and that has been reported
    bool finalizing;       // a finalizer or a weak reference's callback is running
    bool rom_defaults_set; // some function in ROM has defaults in the side table
    bool has_sites;        // some module is accelerated
    KilnConfig config;
#if KILN_OPTION_TRACING
    // The interpreter's label for each opcode, and then as many for tracing; NULL until it has run.
    const void *const *labels;
    // The half that is in use. Where there is room it is a copy, which takes no load to find.
#if KN_64_BIT
    const void *dispatch[MOST_OPCODES];
#else
    const void *const *dispatch;
#endif
#endif
};

KN_INLINE void kn_alert(KilnVm *vm, unsigned alert) {
    atomic_fetch_or_explicit(&vm->alerts, alert, memory_order_relaxed);
}

// Likewise from any thread or interrupt, and even if the VM is asleep.
KN_INLINE void kn_wake(KilnVm *vm, unsigned alert) {
    if (!(atomic_fetch_or(&vm->alerts, alert) & alert) && vm->listeners)
        kiln_port_bell_ring(&vm->bell);
}

// Clears an alert, and returns whether it was set.
KN_INLINE bool kn_take_alert(KilnVm *vm, unsigned alert) {
    return (atomic_load_explicit(&vm->alerts, memory_order_relaxed) & alert) &&
           (atomic_fetch_and(&vm->alerts, ~alert) & alert);
}

#endif
