// Using the tables of filesystem.h, so that buffered output is never overtaken.
//
// Under reference counting a dropped file is written and closed at once, and programs rely on that.
// Here it lives until a collection. So whatever is open for writing is listed as a Writer, and each
// function below first settles the file that it is about to touch: it writes what another Writer
// of that file holds, and collects, so that a dead owner, such as a generator that was left inside
// a `with`, can finish. That runs finalizers, which are Python code.
//
// The functions return what the tables do, but try again after -EINTR and a safe point, and after a
// collection if descriptors have run out.
#ifndef KILN_FILE_ACCESS_H
#define KILN_FILE_ACCESS_H

#include "filesystem.h"

// ---- By path: paths.c ---------------------------------------------------------------------------

// The caller goes on to kiln_files_identify(), once the file has an owner that will close it.
int kiln_files_open(KilnVm *vm, const char *path, int flags, int mode, OpenFile *file);
int kiln_files_stat(KilnVm *vm, const char *path, bool follows_link, FileStatus *status);
int kiln_files_list(KilnVm *vm, const char *path, NameVisitor visit, void *data);
int kiln_files_rename(KilnVm *vm, const char *source, const char *destination);
int kiln_files_remove(KilnVm *vm, const char *path);
int kiln_files_make_folder(KilnVm *vm, const char *path, int mode);
int kiln_files_remove_folder(KilnVm *vm, const char *path);
// For whatever changes a file by some other means.
void kiln_files_settle_path(KilnVm *vm, const char *path);

// ---- Open files: ordering.c ---------------------------------------------------------------------

// Fills in the file's `id` and `can_block`, and `status`.
int kiln_files_identify(KilnVm *vm, OpenFile *file, FileStatus *status);

ptrdiff_t kiln_files_read(KilnVm *vm, OpenFile *file, void *data, size_t size);
ptrdiff_t kiln_files_write(KilnVm *vm, OpenFile *file, const void *data, size_t size);
int64_t kiln_files_seek(KilnVm *vm, OpenFile *file, int64_t offset, int whence);
int kiln_files_truncate(KilnVm *vm, OpenFile *file, int64_t size);
int kiln_files_sync(KilnVm *vm, OpenFile *file);
int kiln_files_close(KilnVm *vm, OpenFile *file);

// ---- Settling: ordering.c -----------------------------------------------------------------------

typedef enum { TO_USE, TO_REPLACE } Purpose;

bool kiln_files_has_writers(KilnVm *vm);
// Settles the Writers of a file, but for those of `own`, which may be NULL. Returns whether there
// were any.
bool kiln_files_settle(KilnVm *vm, FileId id, const OpenFile *own, Purpose purpose);

typedef struct Link {
    struct Link *next, **back; // `back` is NULL while it is in no list
} Link;

// A part of an object that keeps `file` alive. The lists keep nothing alive, so the object's
// finalizer calls kiln_files_remove_writer(), which does nothing to one that is zeroed.
typedef struct Writer {
    Link listed, waiting;
    OpenFile *file;
    // Writes what it holds with kiln_files_put(), as far as can be done without blocking. It keeps
    // what fails, to meet the error again in a call of its own, and must not raise.
    void (*drain)(KilnVm *vm, struct Writer *writer);
} Writer;

void kiln_files_add_writer(KilnVm *vm, Writer *writer);
void kiln_files_remove_writer(Writer *writer);

// A Writer settles its file before it starts to hold output, and then says that it does.
void kiln_files_start_waiting(KilnVm *vm, Writer *writer);
void kiln_files_stop_waiting(Writer *writer);
// One write, for output whose turn has come. It settles nothing, and may return -EINTR.
ptrdiff_t kiln_files_put(KilnVm *vm, OpenFile *file, const void *data, size_t size);
// Writes the output of all files, if a write to this one may block.
void kiln_files_before_blocking(KilnVm *vm, const OpenFile *file);

#endif
