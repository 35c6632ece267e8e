// The type `frame`. frame_view.h has the design.
#include "vm/frame_view.h"

#include "core/hosted.h"
#include "core/threads.h"
#include "number/number.h"
#include "object/attribute.h"
#include "object/exception.h"
#include "text/str.h"
#include "vm/import.h"
#include "vm/trace.h"

// ---- Making views, and finding their frames -----------------------------------------------------

#if KILN_OPTION_TRACING
static size_t variable_count(const Code *code) {
    return code->names->count - code->upvalue_count;
}

static size_t view_size(const Function *function) {
    return sizeof(FrameView) + variable_count(function->code) * sizeof(KilnValue);
}
#else
#define view_size(function) sizeof(FrameView)
#endif

KilnValue kn_frame_view_new(KilnVm *vm, const Function *function, uint32_t line,
                            const void *generator) {
    FrameView *view = kn_allocate(vm, &kn_frame_type, view_size(function));
    view->function = function;
    view->generator = generator;
    view->line = line;
#if KILN_OPTION_TRACING
    view->pc = function->code->instructions;
#endif
    return kiln_value(view);
}

#if KILN_OPTION_TRACING
FrameView *kn_try_view(KilnVm *vm, Frame *frame) {
    FrameView *view = kn_view_in(frame);
    if (view)
        return view;
    size_t size = view_size(frame->function);
    view = kn_allocate_quickly(vm, &kn_frame_type, size);
    if (!view && !(view = kn_try_allocate(vm, &kn_frame_type, size)))
        return NULL;
    view->function = frame->function;
    view->pc = frame->pc;
    if (frame->kind & FRAME_GENERATOR) {
        view->generator = kn_as_generator(frame->subject);
        kn_as_generator(frame->subject)->view = view;
    } else {
        frame->view = kiln_value(view);
        frame->kind |= FRAME_VIEWED;
    }
    kn_barrier(vm, view);
    return view;
}

KilnValue kn_view_of_generator(KilnVm *vm, Generator *generator) {
    if (!generator->view) {
        generator->view =
            kn_as_frame_view(kn_frame_view_new(vm, generator->function, 0, generator));
        kn_barrier(vm, generator->view);
    }
    generator->view->is_shown = true;
    return kn_hold(vm, kiln_value(generator->view));
}

// A function that only catches an exception does not put its callers to the cost of views.
void kn_end_view(KilnVm *vm, bool is_unwinding) {
    Frame *frame = vm->frame, *caller = frame->caller;
    FrameView *view = kn_view_in(frame);
    if (caller->function)
        view->back = is_unwinding || view->is_shown ? kn_try_view(vm, caller) : kn_view_in(caller);
    if (view->back && view->is_shown)
        view->back->is_shown = true;
    view->pc = frame->pc;
    view->generator = NULL;
    for (size_t i = variable_count(frame->function->code); i--;)
        view->variables[i] = frame->registers[i];
    kn_barrier_all(vm, view);
    if (frame->kind & FRAME_GENERATOR)
        kn_as_generator(frame->subject)->view = NULL;
    frame->kind &= ~(uint32_t)FRAME_VIEWED;
}

static KilnValue view_of(KilnVm *vm, Frame *frame) {
    if (!frame->function)
        return NULL;
    FrameView *view = kn_try_view(vm, frame);
    if (!view)
        kn_raise_memory_error(vm);
    view->is_shown = true;
    return kiln_value(view);
}

static bool has_view(const Frame *frame, const void *view) {
    return kn_view_in(frame) == view;
}
#else
static KilnValue view_of(KilnVm *vm, Frame *frame) {
    if (!frame->function)
        return NULL;
    if (!(frame->kind & FRAME_VIEWED)) {
        frame->view = kn_frame_view_new(vm, frame->function, kn_frame_line(frame), NULL);
        frame->kind |= FRAME_VIEWED;
        kn_barrier(vm, frame->view);
    }
    return frame->view;
}

static bool has_view(const Frame *frame, const void *view) {
    return (frame->kind & FRAME_VIEWED) && frame->view == view;
}
#endif

KilnValue kiln_frame(KilnVm *vm, size_t depth) {
    Frame *frame = vm->frame;
    for (; depth && frame->function; depth--)
        frame = frame->caller;
    return view_of(vm, frame);
}

const char *kiln_frame_place(KilnVm *vm, size_t depth, const char **name, uint32_t *line) {
    const Frame *frame = vm->frame;
    for (; depth && frame->function; depth--)
        frame = frame->caller;
    if (!frame->function)
        return NULL;
    *name = frame->function->code->name->text;
    *line = kn_frame_line(frame);
    return frame->function->code->unit->file_name->text;
}

#if KN_MAY_HAVE_THREADS
KilnValue kn_view_of_frame(KilnVm *vm, Frame *frame) {
    return view_of(vm, frame);
}
#endif

static Frame *find_below(Frame *frame, const void *view) {
    while (frame && !has_view(frame, view))
        frame = frame->caller;
    return frame;
}

// NULL unless the frame is running, in some thread.
static Frame *frame_of(KilnVm *vm, const void *view) {
    Frame *frame = find_below(vm->frame, view);
    for (const Thread *each = NULL; !frame && (each = kn_next_parked(kn_threads(vm), each));)
        frame = find_below(each->parked.frame, view);
    return frame;
}

static KilnValue get_code(KilnVm *vm, void *object) {
    return kiln_value(kn_as_frame_view(object)->function->code);
}

static KilnValue get_globals(KilnVm *vm, void *object) {
    return kiln_value(kn_function_module(vm, kn_as_frame_view(object)->function)->dict);
}

#if KILN_OPTION_TRACING
// ---- Variables ----------------------------------------------------------------------------------

// Where a view's frame has got to, and its registers, whether it runs, is suspended or has ended.
static Frame state_of(KilnVm *vm, FrameView *view) {
    const Frame *running = frame_of(vm, view);
    const Generator *generator = view->generator;
    if (running)
        return *running;
    return (Frame){.function = view->function,
                   .pc = generator ? generator->pc : view->pc,
                   .registers = generator ? (KilnValue *)generator->registers : view->variables};
}

static bool hides_variables(const FrameView *view) {
    const Code *code = view->function->code;
    return code->is_translated && !kn_translation(code)->keeps_variables && !view->is_exact;
}

// Those of the FOLLOWED_VARIABLES whose registers are known not to be stale, beyond the ones that
// never are.
static uint64_t fresh_variables(const FrameView *view, const uint32_t *pc) {
    const Code *code = view->function->code;
    if (view->is_exact)
        return UINT64_MAX;
    return pc == code->instructions
               ? 0
               : kn_code_run(code, (size_t)(pc - code->instructions) - 1).bound;
}

static bool is_fresh(const Code *code, uint64_t fresh, size_t reg) {
    return (reg < FOLLOWED_VARIABLES && fresh >> reg & 1) || kn_is_never_stale(code, reg);
}

// A stale register would keep garbage alive. Most views die young, so it is sought only now.
static void trace_variables(KilnVm *vm, void *object) {
    FrameView *view = object;
    if (!view->function)
        return;
    const Code *code = view->function->code;
    uint64_t fresh = fresh_variables(view, view->pc);
    for (size_t reg = 0; reg < variable_count(code); reg++) {
        if (hides_variables(view) || !is_fresh(code, fresh, reg))
            view->variables[reg] = NULL;
        kiln_mark(vm, view->variables[reg]);
    }
}

// Where the value of the variable at this position among its code's names is. It is NULL for what
// the compiler has added, such as the state of a comprehension's loop.
static KilnValue *place_of(const Frame *frame, size_t position) {
    const Code *code = frame->function->code;
    if (kn_as_str(code->names->items[position])->text[0] == '.')
        return NULL;
    if (position >= variable_count(code))
        return &kn_upvalues(frame->function)[position - variable_count(code)]->value;
    KilnValue *reg = &frame->registers[position];
    bool is_cell = *reg && kn_frame_has_started(frame) && kn_is(*reg, &kn_cell_type) &&
                   kn_code_has_fact(code, FACT_CELL, position);
    return is_cell ? &kn_as_cell(*reg)->value : reg;
}

void kn_unbind_variables(KilnVm *vm) {
    const Frame *frame = vm->frame;
    const Code *code = frame->function->code;
    for (size_t reg = 0; reg < variable_count(code); reg++)
        if (!kn_is_never_stale(code, reg))
            frame->registers[reg] = NULL;
    kn_view_in(frame)->is_exact = true;
}

// No variable is unbound by this, since the code may count on its being bound. A translation counts
// on more than that, so accelerated code is left alone.
void kn_write_back(KilnVm *vm, FrameView *view, const Dict *before) {
    const Code *code = view->function->code;
    Frame frame = state_of(vm, view);
    for (size_t i = 0; i < code->names->count && !code->is_translated; i++) {
        const Str *name = kn_as_str(code->names->items[i]);
        KilnValue value = kn_table_get_str(&view->locals->table, name),
                  *place = place_of(&frame, i);
        if (place && value && value != kn_table_get_str(&before->table, name)) {
            *place = value;
            kn_barrier(vm, value);
        }
    }
}

// The dict keeps whatever else has been put in it, as a debugger does.
static void copy_variables(KilnVm *vm, FrameView *view) {
    const Code *code = view->function->code;
    size_t mark = kn_arena_mark(vm);
    Frame frame = state_of(vm, view);
    uint64_t fresh = fresh_variables(view, frame.pc);
    for (size_t i = 0; i < code->names->count; i++, kn_arena_reset(vm, mark)) {
        const KilnValue *place = place_of(&frame, i);
        bool is_known = i >= variable_count(code) || is_fresh(code, fresh, i);
        if (place && is_known && *place)
            kn_table_set(vm, &view->locals->table, code->names->items[i], kn_hold(vm, *place));
        else
            kn_table_remove(vm, &view->locals->table, code->names->items[i]);
        // A key that is no str may have run Python, and that the frame.
        frame = state_of(vm, view);
    }
}

static KilnValue get_locals(KilnVm *vm, void *object) {
    FrameView *view = object;
    const Code *code = view->function->code;
    const Frame *running = frame_of(vm, view);
    KilnValue namespace =
        code->flags & (CODE_MODULE | CODE_CLASS) ? state_of(vm, view).registers[0] : NULL;
    if (namespace)
        return kn_hold(vm, namespace);
    if (code->flags & CODE_MODULE)
        return get_globals(vm, view);
    if (running && hides_variables(view))
        return kn_locals(vm, running, NULL); // which says why
    if (running && !code->is_translated && kn_frame_is_calling(running))
        view->is_exact = true;
    if (!view->locals) {
        view->locals = kn_dict_new(vm);
        kn_barrier(vm, view->locals);
    }
    KilnValue locals = kn_hold(vm, kiln_value(view->locals));
    kn_take_back_locals(vm, view);
    if (!hides_variables(view) && !(code->flags & CODE_CLASS))
        copy_variables(vm, view);
    kn_lend_locals(vm, view);
    return locals;
}

// ---- Other attributes ---------------------------------------------------------------------------

static KilnValue get_back(KilnVm *vm, void *object) {
    const Frame *frame = frame_of(vm, object);
    FrameView *back = kn_as_frame_view(object)->back;
    if (back)
        back->is_shown = true;
    return kn_or_none(frame ? view_of(vm, frame->caller) : kiln_value(back));
}

static uint32_t line_of(KilnVm *vm, FrameView *view) {
    Frame frame = state_of(vm, view);
    if (view->is_reporting)
        return view->line;
    if (kn_frame_has_started(&frame))
        return kn_frame_line(&frame);
    return view->line ? view->line : view->function->code->first_line;
}

static KilnValue get_line(KilnVm *vm, void *object) {
    return kn_int_new(vm, (intptr_t)line_of(vm, object));
}

// pdb's `jump` expects this type of error.
static void set_line(KilnVm *vm, void *object, KilnValue line) {
    kn_raise_value_error(vm, "Kiln cannot jump to another line");
}

static KilnValue get_trace(KilnVm *vm, void *object) {
    return kn_hold(vm, kn_or_none(kn_as_frame_view(object)->trace));
}

// The line that is under way has begun already, and is not reported.
static void set_trace(KilnVm *vm, void *object, KilnValue function) {
    FrameView *view = object;
    const Frame *running = frame_of(vm, view);
    if (running && !view->is_reporting)
        kn_trace_from_here(running, view);
    view->trace = function == KILN_NONE ? NULL : function;
    kn_barrier(vm, view->trace);
}

static KilnValue get_traces_lines(KilnVm *vm, void *object) {
    return kiln_bool(!kn_as_frame_view(object)->skips_lines);
}

static void set_traces_lines(KilnVm *vm, void *object, KilnValue wish) {
    if (wish != KILN_TRUE && wish != KILN_FALSE)
        kn_raise_type_error(vm, "attribute value type must be bool");
    kn_as_frame_view(object)->skips_lines = wish == KILN_FALSE;
}

static KilnValue get_traces_opcodes(KilnVm *vm, void *object) {
    return KILN_FALSE;
}

static void set_traces_opcodes(KilnVm *vm, void *object, KilnValue wish) {
    if (wish != KILN_FALSE)
        kn_raise(vm, &kiln_not_implemented_error, "Kiln does not report single instructions");
}

static KilnValue get_builtins(KilnVm *vm, void *object) {
    return kn_get_attr(vm, kn_import(vm, kn_intern_string(vm, "builtins")), SYM(__dict__));
}

static KilnValue frame_clear(KilnVm *vm, void *object, const KilnArg *args) {
    FrameView *view = object;
    Generator *generator = (Generator *)view->generator;
    if (frame_of(vm, view) || (generator && generator->state == GENERATOR_RUNNING))
        kn_raise(vm, &kiln_runtime_error, "cannot clear an executing frame");
    if (generator)
        kn_close_generator(vm, generator);
    for (size_t i = variable_count(view->function->code); i--;)
        view->variables[i] = NULL;
    if (view->locals)
        kn_table_clear(vm, &view->locals->table);
    view->trace = NULL;
    return KILN_NONE;
}

// bdb deletes `f_trace`, which a property alone cannot allow.
static KilnValue frame_delattr(KilnVm *vm, void *object, const KilnArg *args) {
    const Str *name = kn_attribute_name(vm, args[0].value);
    kn_set_plain(vm, kiln_value(object), name, kn_is_spelled(name, "f_trace") ? KILN_NONE : NULL);
    return KILN_NONE;
}

static KilnValue get_offset(KilnVm *vm, void *object) {
    return kn_code_offset(vm, kn_as_frame_view(object)->function->code, line_of(vm, object));
}

static const KilnMember hosted_members[] = {
    KILN_PROPERTY("f_builtins", get_builtins, NULL),
    KILN_METHOD("clear", frame_clear),
    KILN_METHOD("__delattr__", frame_delattr, KILN_ANY("name")),
    KILN_PROPERTY("f_lasti", get_offset, NULL),
    KILN_PROPERTY("f_trace_opcodes", get_traces_opcodes, set_traces_opcodes),
    KILN_END,
};

#define MEMBERS(...)                                                      \
    KN_MEMBERS_AND_HOSTED(hosted_members, __VA_ARGS__,                    \
                          KILN_PROPERTY("f_lineno", get_line, set_line),  \
                          KILN_PROPERTY("f_trace", get_trace, set_trace), \
                          KILN_PROPERTY("f_trace_lines", get_traces_lines, set_traces_lines))
#else
// ---- Firmware that is not watched ---------------------------------------------------------------

static KilnValue get_back(KilnVm *vm, void *object) {
    const Frame *frame = frame_of(vm, object);
    return kn_or_none(frame ? view_of(vm, frame->caller) : NULL);
}

static KilnValue get_line(KilnVm *vm, void *object) {
    const Frame *frame = frame_of(vm, object);
    return kn_int_new(vm,
                      (intptr_t)(frame ? kn_frame_line(frame) : kn_as_frame_view(object)->line));
}

static KilnValue get_locals(KilnVm *vm, void *object) {
    const FrameView *view = object;
    const Generator *generator = view->generator;
    if (generator) {
        Frame suspended = {.function = view->function,
                           .pc = generator->pc,
                           .registers = (KilnValue *)generator->registers};
        return kn_locals(vm, &suspended, NULL);
    }
    const Frame *frame = frame_of(vm, view);
    if (!frame)
        kn_raise(vm, &kiln_not_implemented_error,
                 "the variables of '%S' can be read only while it runs",
                 view->function->code->name);
    return kn_locals(vm, frame, NULL);
}

#define trace_variables NULL
#define MEMBERS(...) KILN_MEMBERS(__VA_ARGS__, KILN_PROPERTY("f_lineno", get_line, NULL))
#endif

// ---- The type -----------------------------------------------------------------------------------

static void frame_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const Code *code = kn_as_frame_view(object)->function->code;
    kiln_write_format(out, "<frame at %p, file %R, line %S, code %S>", object,
                      code->unit->file_name, get_line(vm, object), code->name);
}

// clang-format off
KN_TYPE(kn_frame_type, "frame", FrameView, 0, .kn_traced = KILN_OPTION_TRACING ? 5 : 2,
    .trace = trace_variables,
    .sealed = true,
    .barriers = true,
    .print = frame_print,
    .members = MEMBERS(
        KILN_PROPERTY("f_back", get_back, NULL),
        KILN_PROPERTY("f_code", get_code, NULL),
        KILN_PROPERTY("f_globals", get_globals, NULL),
        KILN_PROPERTY("f_locals", get_locals, NULL)));
// clang-format on
