// The compiler's working memory: a stack of Blobs that the arena holds.
#include "compiler/compiler.h"

enum { CHUNK_SIZE = 128 * sizeof(void *) - sizeof(Blob), ALIGNMENT = 8 };

void *kn_pool_allocate(Compiler *compiler, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > CHUNK_SIZE / 4)
        return kn_blob_new(compiler->vm, size)->data;
    if (!compiler->pool_next || size > (size_t)(compiler->pool_end - compiler->pool_next)) {
        compiler->pool_next = kn_blob_new(compiler->vm, CHUNK_SIZE)->data;
        compiler->pool_end = compiler->pool_next + CHUNK_SIZE;
    }
    void *memory = compiler->pool_next;
    compiler->pool_next += size;
    return memset(memory, 0, size);
}

PoolMark kn_pool_mark(const Compiler *compiler) {
    return (PoolMark){compiler->pool_next, compiler->pool_end, kn_arena_mark(compiler->vm)};
}

void kn_pool_release(Compiler *compiler, PoolMark mark) {
    compiler->pool_next = mark.next;
    compiler->pool_end = mark.end;
    kn_arena_reset(compiler->vm, mark.arena);
    memset(compiler->held_names, 0, sizeof compiler->held_names);
}

// Most names repeat, and holding each mention would make the arena as large as the tree.
const Str *kn_pool_intern(Compiler *compiler, const char *text, size_t size) {
    size_t mark = kn_arena_mark(compiler->vm);
    const Str *name = kn_intern_text(compiler->vm, text, size);
    const Str **held = &compiler->held_names[(uintptr_t)name % KN_COUNT(compiler->held_names)];
    kn_arena_reset(compiler->vm, mark);
    if (!kn_is_static(name) && *held != name) {
        kn_hold(compiler->vm, kiln_value(name));
        *held = name;
    }
    return name;
}
