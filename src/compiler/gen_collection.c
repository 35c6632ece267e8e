// Generates what has any number of parts: displays, calls and f-strings.
//
// A few parts go in consecutive registers, for one instruction to gather. Many are added one by
// one.
#include "compiler/gen.h"

#include "container/dict.h"
#include "container/sequence.h"

enum {
    MAX_GATHERED = 32,
    SPARE_REGISTERS = 64, // what gathering leaves for the parts' own expressions
    FEWEST_COPIED = 4,    // constants that are worth a tuple of their own, to make a list from
};

// How many parts may be gathered here.
static size_t room(const Emitter *emitter) {
    return emitter->top + MAX_GATHERED + SPARE_REGISTERS <= MAX_REGISTERS ? MAX_GATHERED : 2;
}

// The number of items before the first that is `*` or `**`.
static size_t count_plain(const Node *items) {
    size_t count = 0;
    for (; items && items->kind != NODE_STARRED; items = items->next, count++)
        if ((items->kind == NODE_KEYWORD || items->kind == NODE_PAIR) && !items->first)
            break;
    return count;
}

static bool can_gather(const Emitter *emitter, const Node *items) {
    size_t count = kn_nodes_count(items);
    return count <= room(emitter) && count == count_plain(items);
}

static unsigned push_all(Emitter *emitter, const Node *items) {
    unsigned count = 0;
    for (; items; items = items->next, count++)
        kn_gen_push(emitter, items->kind == NODE_KEYWORD ? items->second : items);
    return count;
}

// Has one instruction replace the registers from `base` up with what it makes of `count` parts.
static void gather(Emitter *emitter, Opcode opcode, unsigned base, unsigned count) {
    emitter->top = base;
    kn_emit(emitter, opcode, kn_push(emitter), base, count);
}

// ---- Tuples, lists and sets ---------------------------------------------------------------------

static void add_item(Emitter *emitter, bool to_set, unsigned base, const Node *item) {
    if (item->kind == NODE_STARRED) {
        kn_gen_push(emitter, item->first);
        kn_emit_intrinsic(emitter, to_set ? INTRINSIC_SET_UPDATE : INTRINSIC_EXTEND, base);
    } else if (to_set) {
        kn_gen_push(emitter, item);
        kn_emit_intrinsic(emitter, INTRINSIC_SET_ADD, base);
    } else {
        kn_emit(emitter, OP_APPEND, base, kn_gen_operand(emitter, item), 0);
        emitter->top = base + 1;
    }
}

// Constant items as a tuple, if that is the better way to a collection of this kind.
static const Tuple *copied_items(Emitter *emitter, NodeKind kind, const Node *items) {
    if (kind != NODE_TUPLE && kn_nodes_count(items) < FEWEST_COPIED)
        return NULL;
    return kn_nodes_values(emitter->compiler, items);
}

unsigned kn_gen_sequence(Emitter *emitter, NodeKind kind, const Node *items) {
    const Tuple *constants = copied_items(emitter, kind, items);
    if (constants && kind == NODE_TUPLE)
        return kn_push_constant(emitter, constants);
    unsigned base = emitter->top, count = 0;
    for (size_t most = constants ? 0 : room(emitter);
         items && items->kind != NODE_STARRED && count < most; items = items->next, count++)
        kn_gen_push(emitter, items);
    bool is_set = kind == NODE_SET;
    if (is_set)
        kn_emit_intrinsic(emitter, INTRINSIC_NEW_SET, base);
    else
        gather(emitter, kind == NODE_TUPLE && !items ? OP_TUPLE : OP_LIST, base, count);
    if (constants) {
        kn_push_constant(emitter, constants);
        kn_emit_intrinsic(emitter, is_set ? INTRINSIC_SET_UPDATE : INTRINSIC_EXTEND, base);
    } else if (items) {
        for (; items; items = items->next)
            add_item(emitter, is_set, base, items);
        if (kind == NODE_TUPLE)
            kn_emit_intrinsic(emitter, INTRINSIC_TO_TUPLE, base);
    }
    return base;
}

unsigned kn_gen_push_iterable(Emitter *emitter, const Node *node) {
    if (node->kind == NODE_LIST) {
        const Tuple *constants = kn_nodes_values(emitter->compiler, node->first);
        if (constants)
            return kn_push_constant(emitter, constants);
    }
    return kn_gen_push(emitter, node);
}

// ---- Dicts --------------------------------------------------------------------------------------

// Whether a key has the same hash on every target, as those of a table in ROM must.
static bool has_portable_hash(KilnValue key) {
    return kn_is(key, &kiln_str_type) ||
           (kn_is_small(key) && kn_small_value(key) >= 0 && kn_small_value(key) < 1 << 30);
}

static const Dict *constant_dict(KilnVm *vm, const Node *pairs) {
    for (const Node *pair = pairs; pair; pair = pair->next)
        if (!pair->first || pair->first->kind != NODE_CONSTANT ||
            !has_portable_hash(pair->first->value) || !kn_node_value(pair->second))
            return NULL;
    Dict *dict = kn_dict_new(vm);
    size_t mark = kn_arena_mark(vm);
    kn_table_reserve(vm, &dict->table, kn_nodes_count(pairs));
    for (const Node *pair = pairs; pair; pair = pair->next)
        kn_table_set(vm, &dict->table, pair->first->value, kn_node_value(pair->second));
    kn_table_trim(vm, &dict->table);
    kn_arena_reset(vm, mark);
    return dict;
}

static unsigned push_entry(Emitter *emitter, const Node *entry) {
    unsigned key = entry->kind == NODE_KEYWORD ? kn_push_constant(emitter, entry->name)
                                               : kn_gen_push(emitter, entry->first);
    kn_gen_push(emitter, entry->second);
    return key;
}

unsigned kn_gen_mapping(Emitter *emitter, const Node *entries) {
    unsigned base = emitter->top, count = 0;
    for (size_t most = room(emitter) / 2; entries && entries->first && count < most;
         entries = entries->next, count++)
        push_entry(emitter, entries);
    gather(emitter, OP_DICT, base, count);
    // Once a mapping has been spread among keywords, any later name may clash with its keys.
    for (bool may_clash = false; entries; entries = entries->next) {
        bool is_keyword = entries->kind == NODE_KEYWORD;
        if (!entries->first) {
            kn_gen_push(emitter, entries->second);
            kn_emit_intrinsic(emitter,
                              is_keyword ? INTRINSIC_MERGE_KEYWORDS : INTRINSIC_DICT_UPDATE, base);
            may_clash = is_keyword;
        } else if (may_clash) {
            gather(emitter, OP_DICT, push_entry(emitter, entries), 1);
            kn_emit_intrinsic(emitter, INTRINSIC_MERGE_KEYWORDS, base);
        } else {
            unsigned key = push_entry(emitter, entries);
            kn_emit(emitter, OP_SET_ITEM, key + 1, base, key);
            emitter->top = key;
        }
    }
    return base;
}

void kn_gen_display(Emitter *emitter, const Node *node, unsigned to) {
    const Node *items = node->first;
    if (node->kind == NODE_DICT) {
        const Dict *constant = items ? constant_dict(emitter->compiler->vm, items) : NULL;
        if (constant)
            kn_emit_with(emitter, OP_COPY_DICT, to, constant);
        else
            kn_emit_move(emitter, to, kn_gen_mapping(emitter, items));
    } else {
        kn_emit_move(emitter, to, kn_gen_sequence(emitter, (NodeKind)node->kind, items));
    }
}

// ---- Calls --------------------------------------------------------------------------------------

static void gen_spread_call(Emitter *emitter, const Node *call, unsigned to) {
    const Node *positional = call->second;
    unsigned base = kn_gen_push(emitter, call->first);
    if (positional && positional->kind == NODE_STARRED && !positional->next)
        kn_gen_push(emitter, positional->first);
    else
        kn_gen_sequence(emitter, can_gather(emitter, positional) ? NODE_TUPLE : NODE_LIST,
                        positional);
    if (call->third)
        kn_gen_mapping(emitter, call->third);
    else
        kn_push_nothing(emitter);
    kn_emit(emitter, OP_CALL_SPREAD, base, 0, to);
}

void kn_gen_call(Emitter *emitter, const Node *call, unsigned to) {
    const Node *callee = call->first, *keywords = call->third;
    if (!can_gather(emitter, call->second) || !can_gather(emitter, keywords)) {
        gen_spread_call(emitter, call, to);
        return;
    }
    unsigned base = emitter->top;
    bool is_method = callee->kind == NODE_ATTRIBUTE;
    if (is_method) {
        emitter->offset = callee->offset + callee->number;
        kn_gen_attribute(emitter, OP_GET_METHOD, base, kn_gen_operand(emitter, callee->second),
                         callee->name);
        emitter->top = base;
        kn_push(emitter);
        kn_push(emitter);
    } else {
        kn_gen_push(emitter, callee);
    }
    unsigned count = push_all(emitter, call->second);
    count += push_all(emitter, keywords);
    kn_emit(emitter, (keywords ? OP_CALL_KEYWORDS : OP_CALL) + is_method, base, count, to);
    if (keywords)
        kn_emit_extra(emitter, kn_constant(emitter, kn_nodes_names(emitter->compiler, keywords)));
}

// ---- F-strings ----------------------------------------------------------------------------------

// Whether an expression only looks at values, by the usual meaning of its operators.
static bool only_reads(KilnVm *vm, const Node *node) {
    kn_check_stack(vm);
    if (node->kind == NODE_CALL || node->kind == NODE_COMPREHENSION || node->kind == NODE_STARRED ||
        node->kind == NODE_YIELD || node->kind == NODE_YIELD_FROM || node->kind == NODE_AWAIT)
        return false;
    for (unsigned slot = 0; slot < 4; slot++)
        for (const Node *child = kn_node_children(node, slot); child; child = child->next)
            if (!only_reads(vm, child))
                return false;
    return true;
}

// FORMAT turns values into text last of all. `at_once` is for one that might be changed before
// then.
static void push_part(Emitter *emitter, const Node *part, bool at_once) {
    unsigned reg = kn_gen_push(emitter, part->kind == NODE_FIELD ? part->first : part);
    if (part->kind != NODE_FIELD)
        return;
    if (part->op || part->second) {
        kn_push_constant(emitter, kn_small(part->op));
        if (part->second)
            kn_gen_push(emitter, part->second);
        kn_emit_intrinsic(emitter, INTRINSIC_FORMAT_VALUE, reg);
    } else if (at_once) {
        gather(emitter, OP_FORMAT, reg, 1);
    }
}

void kn_gen_fstring(Emitter *emitter, const Node *node, unsigned to) {
    const Node *parts = node->first, *last_effect = NULL;
    if (!parts || (parts->kind == NODE_CONSTANT && !parts->next)) {
        kn_emit_with(emitter, OP_LOAD, to, parts ? parts->value : kiln_value(&kn_empty_str));
        return;
    }
    for (const Node *part = parts; part; part = part->next)
        if (!only_reads(emitter->compiler->vm, part))
            last_effect = part;
    unsigned base = emitter->top;
    size_t most = room(emitter);
    for (const Node *part = parts; part; part = part->next) {
        if (part == last_effect)
            last_effect = NULL;
        if (emitter->top - base == most)
            gather(emitter, OP_FORMAT, base, (unsigned)most);
        push_part(emitter, part, last_effect != NULL);
    }
    kn_emit(emitter, OP_FORMAT, to, base, emitter->top - base);
}
