#include "runtime/v8/functions.h"

#include "runtime/v8/scripts.h"

enum { FUNCTION_TYPE_COUNT = 17, SHARED_DATA = 8, LOCAL_COUNT_INDEX = 2 };

/* The collector leaves the new address in place of the map of an object that it has moved. */
uint64_t fg_v8_shared_of(struct fg_v8 *v8, uint64_t function)
{
    for (int moves = 0; moves < 2 && fg_v8_field(v8, function, 0) % 8 == 0; moves++)
        function = fg_v8_field(v8, function, 0) + 1;
    uint64_t shared = fg_v8_field(v8, function, v8->at->function_shared);
    return fg_v8_type_of(v8, function) - v8->at->types.function < FUNCTION_TYPE_COUNT &&
                   fg_v8_type_of(v8, shared) == v8->at->types.shared
               ? shared
               : 0;
}

bool fg_v8_is_javascript(struct fg_v8 *v8, uint64_t shared)
{
    return fg_v8_script_of(v8, shared) &&
           fg_v8_type_of(v8, fg_v8_field(v8, shared, SHARED_DATA)) != v8->at->types.wasm_export;
}

bool fg_v8_has_bytecode(struct fg_v8 *v8, uint64_t shared, uint64_t bytecode)
{
    uint64_t data = fg_v8_field(v8, shared, SHARED_DATA);
    return data == bytecode || fg_v8_field(v8, data, v8->at->code.deoptimization) == bytecode;
}

/* Hashes the header of the bytecode array, which has its length and the addresses of its tables. */
uint64_t fg_v8_bytecode_identity(struct fg_v8 *v8, uint64_t bytecode)
{
    char header[48] = {0};
    if (fg_v8_is_object(bytecode))
        fg_remote_read(v8->memory, bytecode - 1, header, sizeof header);
    return fg_hash_text((struct fg_text){header, sizeof header});
}

static uint64_t scope_slot(struct fg_v8 *v8, uint64_t scope, uint64_t index)
{
    return fg_v8_field(v8, scope, 8 + 8 * index);
}

/* A scope lists the names of its locals, or has one table of them, and then a number for each.
 * After those a function has its name, a number, the name that V8 inferred, and its position. A
 * whole script has no inferred name. */
static bool read_scope(struct fg_v8 *v8, uint64_t scope, struct fg_buffer *name, uint32_t *start)
{
    const struct fg_v8_layout *at = v8->at;
    uint64_t locals = scope_slot(v8, scope, LOCAL_COUNT_INDEX) >> 32;
    uint64_t first = scope_slot(v8, scope, at->scope.first_local);
    bool has_table = locals && fg_v8_is_object(first) && !fg_v8_is_string(v8, first);
    uint64_t index = at->scope.first_local + locals + (has_table ? 1 : locals);
    uint64_t own = scope_slot(v8, scope, index), inferred = scope_slot(v8, scope, index + 2);
    if (scope_slot(v8, scope, index + 1) & 1 || !fg_v8_is_object(inferred)) {
        *start = 0;
        return true;
    }
    *start =
        (uint32_t)(scope_slot(v8, scope, at->scope.position ? at->scope.position : index + 3) >>
                   32);
    if (fg_v8_is_object(own) && !fg_v8_add_string(v8, own, name))
        return false;
    if (!name->count && !fg_v8_add_string(v8, inferred, name))
        name->count = 0;
    return true;
}

/* A function that has not run for long loses its scope, and keeps only its name. */
static bool read_function(struct fg_v8 *v8, uint64_t shared, struct fg_buffer *name,
                          uint32_t *start)
{
    uint64_t holder = fg_v8_field(v8, shared, v8->at->shared.name_or_scope);
    *start = FG_V8_NO_POSITION;
    return fg_v8_type_of(v8, holder) == v8->at->types.scope ? read_scope(v8, holder, name, start)
                                                            : fg_v8_add_string(v8, holder, name);
}

bool fg_v8_add_call(struct fg_v8 *v8, uint64_t shared, uint32_t position)
{
    if (fg_v8_type_of(v8, shared) != v8->at->types.shared)
        return false;
    if (!fg_v8_is_javascript(v8, shared))
        return true;
    struct fg_buffer name = {0};
    struct fg_v8_location location = {0};
    uint32_t start;
    bool is_read = read_function(v8, shared, &name, &start) &&
                   fg_v8_locate(v8, fg_v8_script_of(v8, shared), start,
                                position == FG_V8_NO_POSITION ? start : position, &location);
    if (is_read) {
        if (!name.count)
            fg_buffer_printf(&name, "<anonymous>:%u", location.first_line);
        fg_runtime_add_script_call(v8->instance, fg_buffer_text(&name),
                                   fg_buffer_text(&location.file), location.line);
    }
    fg_buffer_free(&name);
    fg_buffer_free(&location.file);
    return is_read;
}

uint32_t fg_v8_name_function(struct fg_v8 *v8, uint64_t shared)
{
    uint64_t script = fg_v8_field(v8, shared, v8->at->shared.script);
    uint64_t key = fg_hash_pair(shared, fg_v8_field(v8, shared, v8->at->shared.name_or_scope));
    key += fg_v8_script_identity(v8, script);
    if (!fg_runtime_is_settled(v8->instance, shared, key))
        return 0;
    uint64_t *number = fg_cache_at(&v8->names, key);
    if (!*number && fg_v8_add_call(v8, shared, FG_V8_NO_POSITION))
        *number = fg_runtime_intern(v8->instance);
    return (uint32_t)*number;
}
