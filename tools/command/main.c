// The `kiln` command. It runs Python as `python` does, and hands its subcommands to kiln_tool.
#define _XOPEN_SOURCE 700

#include "launch.h"
#include "library.h"
#include "options.h"
#include "profile.h"
#include "vm/upcalls.h"

#include <kiln/console.h>
#include <kiln/module.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The bootstrap has no prompt, and KILN_WITHOUT may leave it out.
KILN_WEAK(kiln_repl_interact);

// The source stays outside the VM, whose heap may be smaller than it.
typedef struct Program {
    Options options;
    char *source;
    size_t size;
    const char *file_name;
} Program;

// What sys.path is made from, as it was when the command started.
static struct {
    const char *first;   // or NULL for none
    const char *list;    // KILNPATH, or NULL
    const char *working; // the folder that the list's relative paths start from, or NULL
} search = {.first = ""};

int kn_optimization;

// ---- Reading the program ------------------------------------------------------------------------

// Returns false, with errno set, on failure.
static bool read_source(Program *program, FILE *file) {
    for (size_t capacity = 4096; capacity; capacity *= 2) {
        char *larger = realloc(program->source, capacity);
        if (!larger)
            return false;
        program->source = larger;
        program->size += fread(larger + program->size, 1, capacity - program->size, file);
        if (program->size < capacity)
            return !ferror(file);
    }
    errno = EFBIG;
    return false;
}

static const char *current_folder(void) {
    static char folder[PATH_MAX];
    return getcwd(folder, sizeof folder);
}

static const char *absolute_path(const char *path) {
    static char absolute[PATH_MAX];
    const char *folder = path[0] == '/' ? NULL : current_folder();
    if (!folder)
        return path;
    int size = snprintf(absolute, sizeof absolute, "%s/%s", folder[1] ? folder : "", path);
    return size < PATH_MAX ? absolute : path;
}

// The folder that a script is really in, so that a link to it still finds its neighbours.
static const char *real_folder(const char *path) {
    static char folder[PATH_MAX];
    if (!realpath(path, folder))
        return "";
    char *slash = strrchr(folder, '/');
    slash[slash == folder] = '\0';
    return folder;
}

static void load_script(Program *program) {
    const char *path = program->options.subject;
    program->file_name = absolute_path(path);
    search.first = real_folder(path);
    FILE *file = fopen(path, "rb");
    if (file && read_source(program, file)) {
        fclose(file);
    } else if (errno == EISDIR) {
        refuse("'%s' is a folder; `kiln run` builds and runs a product", path);
    } else {
        int failure = errno;
        refuse("can't open file '%s': [Errno %d] %s", program->file_name, failure,
               strerror(failure));
    }
}

static void load_input(Program *program) {
    program->file_name = "<stdin>";
    if (!read_source(program, stdin))
        refuse("can't read standard input: %s", strerror(errno));
    clearerr(stdin);
}

// ---- Running it ---------------------------------------------------------------------------------

static void add_folders(KilnVm *vm, KilnValue path, const char *list) {
    const char *here = search.working;
    for (const char *next = *list ? list : NULL; next;) {
        int size = (int)strcspn(next, ":");
        KilnWriter folder;
        kiln_writer_open(vm, &folder);
        if (*next != '/' && here)
            kiln_write_format(&folder, size ? "%s/" : "%s", here);
        kiln_write(&folder, next, (size_t)size);
        kiln_append(vm, path, kiln_writer_str(&folder));
        next = next[size] ? next + size + 1 : NULL;
    }
}

KilnValue kn_first_search_path(KilnVm *vm) {
    KilnValue path = kiln_list(vm, 0, NULL);
    if (search.first)
        kiln_append(vm, path, kiln_string(vm, search.first));
    if (search.list)
        add_folders(vm, path, search.list);
    if (library_folder())
        kiln_append(vm, path, kiln_string(vm, library_folder()));
    return path;
}

static void change_sys(KilnVm *vm, const Options *options) {
    KilnValue module = kiln_import(vm, "_kiln_options");
    KilnValue flags[] = {kiln_int(vm, options->inspects), kiln_int(vm, options->optimization),
                         kiln_int(vm, options->ignores_environment),
                         kiln_int(vm, options->is_isolated), kiln_bool(options->has_safe_path)};
    kiln_call_method(vm, module, "set_flags", sizeof flags / sizeof flags[0], flags);
    for (size_t i = 0; i < options->setting_count; i++) {
        const struct Setting *setting = &options->settings[i];
        KilnValue value = kiln_bytes(vm, setting->value, strlen(setting->value));
        kiln_call_method(vm, module, setting->letter == 'W' ? "add_filter" : "add_setting", 1,
                         &value);
    }
}

static void end_debugging(KilnVm *vm, void *data) {
    kiln_call_method(vm, kiln_import(vm, "_debugger"), "end", 0, NULL);
}

static void start_debugging(KilnVm *vm) {
    kiln_call_method(vm, kiln_import(vm, "_debugger"), "start", 0, NULL);
    if (kiln_at_exit(vm, end_debugging, NULL) != KILN_OK)
        kiln_raise_value(vm, kiln_error(vm));
}

static void prepare(KilnVm *vm, void *data) {
    const Program *program = data;
    if (program->options.changes_sys)
        change_sys(vm, &program->options);
    if (program->source)
        kiln_set_attr(vm, kiln_import(vm, "__main__"), "__file__",
                      kiln_string(vm, program->file_name));
    if (program->options.profiles)
        start_profiling(vm, program->options.stacks_file);
    if (program->options.has_debugger)
        start_debugging(vm);
}

static void run(KilnVm *vm, void *data) {
    const Program *program = data;
    const char *subject = program->options.subject;
    size_t mark = kiln_arena_save(vm);
    if (kiln_protect(vm, prepare, data) != KILN_OK)
        return;
    kiln_arena_restore(vm, mark);
    switch (program->options.mode) {
    case MODE_PROMPT: break;
    case MODE_INPUT:
    case MODE_SCRIPT:
        kiln_run_source(vm, program->source, program->size, program->file_name);
        break;
    case MODE_COMMAND: kiln_run_source(vm, subject, strlen(subject), "<string>"); break;
    case MODE_MODULE: kiln_run_module(vm, subject); break;
    case MODE_TOOL: kiln_run_module(vm, "kiln_tool.cli"); break;
    }
    if (program->options.inspects)
        kiln_report_error(vm);
}

int main(int argc, char **argv) {
    Program program = {.options = parse_options(argc, (const char **)argv)};
    if (program.options.inspects && !&kiln_repl_interact)
        refuse("-i needs the prompt, and this kiln was built without repl");
    if (program.options.mode == MODE_INPUT && &kiln_repl_interact &&
        (program.options.inspects || isatty(STDIN_FILENO)))
        program.options.mode = MODE_PROMPT;
    if (program.options.is_unbuffered)
        setvbuf(stdout, NULL, _IONBF, 0);
    kn_optimization = program.options.optimization < 2 ? program.options.optimization : 2;
    switch (program.options.mode) {
    case MODE_INPUT: load_input(&program); break;
    case MODE_SCRIPT: load_script(&program); break;
    case MODE_PROMPT:
    case MODE_COMMAND: break;
    case MODE_MODULE: search.first = current_folder(); break;
    case MODE_TOOL: search.first = NULL; break;
    }
    search.first = program.options.has_safe_path ? NULL : search.first;
    search.list = program.options.ignores_environment ? NULL : getenv("KILNPATH");
    search.working = search.list ? current_folder() : NULL;

    KilnConfig config = {.argc = program.options.argc,
                         .argv = program.options.argv,
                         .buffer_size = program.options.heap_size,
                         .collector_step = program.options.collector_step,
                         .dialect = program.options.dialect};
    // The subcommand is sys.argv[1], after the command's own name.
    if (program.options.mode == MODE_TOOL) {
        if (config.dialect)
            refuse(
                "-X dialect is for a script; a product's manifest says dialect(\"micropython\")");
        program.options.inspects = false;
        program.options.argv[-1] = argv[0];
        config.argc++;
        config.argv--;
    }
    if (config.buffer_size && !(config.buffer = malloc(config.buffer_size)))
        refuse("there is not enough memory for a heapsize of %zu bytes", config.buffer_size);

    bool prompts = program.options.mode == MODE_PROMPT || program.options.inspects;
    int status = kn_launch(&(KnLaunch){config, run, &program, prompts ? kiln_repl_interact : NULL});
    free(program.options.settings);
    free(config.buffer);
    free(program.source);
    return status;
}
