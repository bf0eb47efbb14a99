// The caches of links.
//
// A result's key covers the compiler, the options, and which modules form the program. The result
// holds a trace of what the link read from them, and stays valid while that does.
//
// In the store, a result's pieces (its trace, bindings, reflection and codes) are values of their
// own, under the hashes of their bytes. So results share them, and only those that are needed are
// read. The shared cache has a result as one value, and only for the very same sources.
#include "driver/driver.h"

#include "driver/host_targets.h"
#include "driver/text_targets.h"
#include "emit/cross/cross.h"
#include "serialize/trace.h"

enum { PIECE_TRACE, PIECE_BINDINGS, PIECE_REFLECTION, PIECE_FIRST_CODE };

static Hash128 piece_key(Hash128 hash)
{
    hash_add_string(&hash, "piece");
    return hash;
}

// Neighbouring permutations tend to have equal traces and reflection, which are written only once.
// Returns whether it was noted already.
static bool note_recent(Run *run, Hash128 hash)
{
    _Atomic uint64_t *recent = run->session->current.recent_pieces;
    return atomic_exchange(&recent[hash.high % RECENT_PIECE_COUNT], hash.low) == hash.low;
}

bool driver_find_piece(Run *run, Hash128 hash, Bytes *bytes)
{
    *bytes = (Bytes){"", 0};
    if (hash_equals(hash, hash_bytes_128("", 0)))
        return true;
    bool is_found = store_get(run->session->store, piece_key(hash), false, run->arena, bytes);
    note_recent(run, (Hash128){is_found ? hash.low : 0, hash.high});
    return is_found;
}

Hash128 driver_put_piece(Run *run, Bytes bytes)
{
    Hash128 hash = hash_bytes_128(bytes.data, bytes.size);

    if (bytes.size && run->session->has_disk_store && !note_recent(run, hash))
        store_put(run->session->store, piece_key(hash), bytes);
    return hash;
}

static Bytes *place_of(Linking *linking, uint32_t piece)
{
    Product *product = linking->product;
    Bytes *const others[] = {&linking->trace, &product->bindings, &product->reflection};
    return piece < PIECE_FIRST_CODE ? others[piece]
                                    : &product->codes.items[piece - PIECE_FIRST_CODE];
}

static void set_piece(Run *run, Linking *linking, uint32_t piece, Bytes bytes)
{
    if (piece >= PIECE_FIRST_CODE)
        VEC_PUSH(run->arena, &linking->product->codes, {0});
    *place_of(linking, piece) = bytes;
}

static void set_hash(Product *product, uint32_t piece, Hash128 hash)
{
    if (piece == PIECE_REFLECTION || piece == PIECE_FIRST_CODE)
        *(piece == PIECE_REFLECTION ? &product->reflection_hash : &product->code_hash) = hash;
}

typedef struct Places {
    const Linking *linking;
    Hash128 hash;
} Places;

static void hash_used_modules(Run *run, Symbols *symbols, void *context)
{
    Places *places = context;
    const SpirvOptions *spirv = &run->options.spirv;
    bool has_text =
        places->linking->warnings.size || spirv->debug_level > 1 || spirv->includes_source;
    VEC_FOR_EACH (module, &places->linking->program)
        loader_add(&symbols->loader, &(*module)->module);
    WordVec used = {0};
    trace_list_used(&symbols->loader, places->linking->trace, run->arena, &used);
    VEC_FOR_EACH (number, &used) {
        const LoadedModule *module = (const LoadedModule *)loader_module(&symbols->loader, *number);
        const uint64_t *image = module->module.image.header.content_hash;
        hash_add_hash(&places->hash,
                      has_text ? module->own_sources : (Hash128){image[0], image[1]});
    }
}

// Covers what a trace leaves out, if the result shows it: the lines, and perhaps the text, of the
// modules that the link read from.
static Hash128 hash_places(Run *run, const Linking *linking)
{
    Places places = {linking};
    if (linking->warnings.size || run->options.spirv.debug_level ||
        run->options.spirv.includes_source)
        driver_run_step(run, hash_used_modules, &places);
    return places.hash;
}

static void put_record(Run *run, const Linking *linking, Bytes hashes)
{
    Text record = {.arena = run->arena};
    image_put_hash(&record, linking->exact);
    image_put_hash(&record, hash_places(run, linking));
    image_put_bytes(&record, linking->warnings);
    text_append(&record, hashes.data, hashes.size);
    store_put(run->session->store, linking->key, text_bytes(&record));
}

static void file_in_store(Run *run, Linking *linking)
{
    Product *product = linking->product;
    if (!run->session->has_disk_store && !product->is_at_hand)
        return;
    Text hashes = {.arena = run->arena};
    for (uint32_t piece = 0; piece < PIECE_FIRST_CODE + product->codes.count; piece++) {
        Hash128 hash = driver_put_piece(run, *place_of(linking, piece));
        set_hash(product, piece, hash);
        image_put_hash(&hashes, hash);
    }
    if (run->session->has_disk_store && !run->counts.links_not_cached)
        put_record(run, linking, text_bytes(&hashes));
}

// What came from a compiler without a store has no trace.
static bool survives_edits(Run *run, Linking *linking, Hash128 trace, Hash128 places)
{
    if (!driver_find_piece(run, trace, &linking->trace) || !linking->trace.size) {
        linking->reason = "its sources changed";
        return false;
    }
    const Module *changed = driver_find_change(run, linking->program, linking->trace);
    if (changed)
        linking->reason =
            string_format(run->arena, "it uses something that changed in '%s'", changed->path);
    else
        linking->reason = "the lines of its warnings or debug information may have moved";
    return !changed && hash_equals(places, hash_places(run, linking));
}

static bool find_in_store(Run *run, Linking *linking)
{
    Product *product = linking->product;
    Bytes record;
    linking->reason = "its options, choices or modules are new";
    if (!store_get(run->session->store, linking->key, false, run->arena, &record))
        return false;
    ImageCursor cursor = image_cursor(record);
    bool is_exact = hash_equals(image_get_hash(&cursor), linking->exact);
    Hash128 places = image_get_hash(&cursor);
    linking->warnings = image_get_bytes(&cursor);
    Bytes hashes = {(const char *)cursor.at, (size_t)(cursor.end - cursor.at)};
    Hash128 trace = image_get_hash(&cursor);
    if (!is_exact && !survives_edits(run, linking, trace, places))
        return false;
    linking->reason = "the store has lost its result";
    for (uint32_t piece = PIECE_TRACE + 1; cursor.at < cursor.end && !cursor.has_failed; piece++) {
        Hash128 hash = image_get_hash(&cursor);
        Bytes bytes = {0};
        bool is_at_hand =
            product->is_at_hand && (piece == PIECE_REFLECTION || piece == PIECE_FIRST_CODE) &&
            product->is_at_hand(run, product->context, hash,
                                piece == PIECE_REFLECTION ? TARGET_NONE : product->target);
        if (!is_at_hand && !driver_find_piece(run, hash, &bytes))
            return false;
        set_piece(run, linking, piece, bytes);
        set_hash(product, piece, hash);
    }
    if (!is_exact)
        put_record(run, linking, hashes);
    return true;
}

// A round trip takes longer than a link that needs no other tool.
static bool is_worth_sharing(const Run *run, const Linking *linking)
{
    Target target = linking->product->target;
    bool is_spirv = target == TARGET_SPIRV || target == TARGET_SPIRV_ASSEMBLY;
    return run->session->remote && !run->counts.links_not_cached &&
           (target == TARGET_PTX || (is_spirv && run->options.downstream_level));
}

static Hash128 shared_key(const Linking *linking)
{
    Hash128 key = linking->key;
    hash_add_hash(&key, linking->exact);
    return key;
}

static bool find_shared(Run *run, Linking *linking)
{
    Bytes value;
    if (!remote_get(run->session->remote, shared_key(linking), run->arena, &value))
        return false;
    ImageCursor cursor = image_cursor(value);
    linking->warnings = image_get_bytes(&cursor);
    uint32_t count = 0;
    for (; cursor.at < cursor.end && !cursor.has_failed; count++)
        set_piece(run, linking, count, bytes_copy(run->arena, image_get_bytes(&cursor)));
    const Product *product = linking->product;
    if (cursor.has_failed || count <= PIECE_FIRST_CODE ||
        (product->splits_entry_points &&
         product->codes.count < run->options.link.entry_points.count))
        return false;
    run->counts.remote_hits++;
    file_in_store(run, linking);
    return true;
}

// A tool that is missing is reported when it is called.
void driver_add_tool(Run *run, Target target, Hash128 *key)
{
    Diagnostics *diagnostics = run->diagnostics;
    Diagnostics before = *diagnostics;
    diagnostics->output = (Text){.arena = run->arena};
    bool is_there = driver_add_tool_to_key(run, target, key) &&
                    (!target_is_translated(target) || cross_add_to_key(diagnostics, key));
    hash_add_number(key, map_pair(driver_text_language(&run->options, target), is_there));
    *diagnostics = before;
}

static void compute_keys(Run *run, Linking *linking)
{
    const Product *product = linking->product;
    linking->key = run->session->build_id;
    hash_add_hash(&linking->key, run->options.link_key);
    driver_add_tool(run, product->target, &linking->key);
    hash_add_number(&linking->key, product->target << 3 | product->has_bindings << 2 |
                                       product->splits_entry_points << 1 | product->has_reflection);
    VEC_FOR_EACH (module, &linking->program) {
        hash_add_hash(&linking->key, (*module)->graph);
        hash_add_hash(&linking->key, (*module)->variant);
        hash_add_hash(&linking->exact, (*module)->exact);
    }
}

bool driver_find_result(Run *run, Linking *linking)
{
    compute_keys(run, linking);
    if (run->session->has_disk_store && find_in_store(run, linking))
        return true;
    linking->product->codes.count = 0;
    if (is_worth_sharing(run, linking) && find_shared(run, linking))
        return true;
    linking->product->codes.count = 0;
    return false;
}

void driver_file_result(Run *run, Linking *linking)
{
    file_in_store(run, linking);
    if (!is_worth_sharing(run, linking) || !remote_writes(run->session->remote))
        return;
    Text value = {.arena = run->arena};
    image_put_bytes(&value, linking->warnings);
    for (uint32_t piece = 0; piece < PIECE_FIRST_CODE + linking->product->codes.count; piece++)
        image_put_bytes(&value, *place_of(linking, piece));
    remote_put(run->session->remote, shared_key(linking), text_bytes(&value));
}
