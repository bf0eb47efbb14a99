// The cache of modules.
//
// What a module depends on is known only after compiling it. So the store holds a recipe: the
// queries that the compilation made, their answers, and the hash of the image. A recipe is valid if
// the same queries get the same answers; asking again also notices a file that shadows another.
//
// The base key covers the compiler, the options, the search paths and the module's own files. A
// recipe's key adds the -D macros that the module read. Which those are can differ between
// settings, so the base key leads to the lists of names that have been seen.
#include "driver/driver.h"

#include "serialize/trace.h"

#include <string.h>

enum { MAX_NAME_LISTS = 256 };
enum { KEY_OF_RECIPE = 1, KEY_OF_SHARED_RECIPE, KEY_OF_NAME_LISTS, KEY_OF_IMAGE, KEY_OF_TRACE };

typedef struct Recipe {
    Bytes macro_names;
    Hash128 macros;  // the definitions of those that were defined
    Bytes queries;   // for each: kind, name, from, answer
    Hash128 imports; // their exact hashes
    Hash128 image, trace;
    Bytes warnings;
    bool points_into_imports;
} Recipe;

typedef struct Search {
    Run *run;
    Compiled *compiled;
    uint32_t input_count, macro_count;
    Hash128 base;
    VEC(Bytes) name_lists;   // each is an array of hashes
    const char *reason;      // why the last recipe did not hold
    bool differs_by_imports; // a recipe with the same macros of its own did not hold for these
                             // imports
} Search;

uint32_t driver_macro_hash(const char *name)
{
    return (uint32_t)hash_bytes(name, strcspn(name, "( \t")) | 1;
}

static uint32_t home_of(uint32_t hash, size_t capacity)
{
    return (uint32_t)((uint64_t)(hash | 1) * capacity >> 32);
}

Bytes driver_name_set(Arena *arena, WordVec hashes)
{
    uint32_t capacity = hashes.count + hashes.count / 3 + 1;
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, capacity);
    VEC_FOR_EACH (hash, &hashes) {
        uint32_t at = home_of(*hash, capacity);
        while (slots[at] && slots[at] != (*hash | 1))
            at = at + 1 < capacity ? at + 1 : 0;
        slots[at] = *hash | 1;
    }
    return (Bytes){(const char *)slots, capacity * sizeof *slots};
}

static uint32_t word_at(Bytes words, size_t index)
{
    uint32_t word;
    memcpy(&word, words.data + index * sizeof word, sizeof word);
    return word;
}

bool driver_has_name(Bytes set, uint32_t hash)
{
    size_t capacity = set.size / sizeof hash;
    size_t at = home_of(hash, capacity);
    for (size_t tries = 0; tries < capacity; tries++, at = at + 1 < capacity ? at + 1 : 0) {
        uint32_t found = word_at(set, at);
        if (!found || found == hash)
            return found;
    }
    return false;
}

static Hash128 key_of(Hash128 hash, uint64_t kind)
{
    hash_add_number(&hash, kind);
    return hash;
}

// `firsts` numbers the files in the order of their first finding: `#pragma once` tells a file that
// has two paths from a copy.
static Hash128 answer_of(Run *run, Map *firsts, const Query *query)
{
    if (!query->file)
        return query->module ? query->module->graph : (Hash128){0};
    Hash128 answer = query->file->hash;
    uint64_t identity = hash_of_string(query->file->identity);
    if (!map_get(firsts, identity))
        map_put(run->arena, firsts, identity, firsts->count + 1);
    answer.high += map_get(firsts, identity);
    hash_add_string(&answer, query->file->path);
    return answer;
}

// Starts `firsts`.
static Hash128 answer_inputs(const Search *search, Map *firsts)
{
    Hash128 hash = {0};
    for (uint32_t i = 0; i < search->input_count; i++)
        hash_add_hash(&hash, answer_of(search->run, firsts, &search->compiled->queries.items[i]));
    return hash;
}

ModuleList driver_imports_of(Run *run, const Compiled *compiled)
{
    ModuleList imports = {0};
    Map seen = {0};
    VEC_FOR_EACH (query, &compiled->queries) {
        if (query->module && !map_get(&seen, (uintptr_t)query->module)) {
            map_put(run->arena, &seen, (uintptr_t)query->module, 1);
            VEC_PUSH(run->arena, &imports, query->module);
        }
    }
    return imports;
}

static Hash128 exact_imports(const Compiled *compiled)
{
    Hash128 hash = {0};
    VEC_FOR_EACH (query, &compiled->queries) {
        if (query->module)
            hash_add_hash(&hash, query->module->exact);
    }
    return hash;
}

typedef struct Comparison {
    ModuleList modules;
    Bytes trace;
    const Module *changed;
} Comparison;

static void compare(Run *run, Symbols *symbols, void *context)
{
    Comparison *comparison = context;
    (void)run;
    VEC_FOR_EACH (module, &comparison->modules)
        loader_add(&symbols->loader, &(*module)->module);
    comparison->changed = trace_find_change(&symbols->loader, comparison->trace);
}

const Module *driver_find_change(Run *run, ModuleList modules, Bytes trace)
{
    if (!modules.count)
        return NULL;
    Comparison comparison = {modules, trace, &modules.items[0]->module};
    driver_run_step(run, compare, &comparison);
    return comparison.changed;
}

Hash128 driver_hash_macros(const Run *run, Bytes names)
{
    Hash128 hash = {0};
    for (uint32_t i = 0; i < run->options.frontend.macros.count; i++) {
        const MacroHash *macro = &run->workspace->macros[i];
        if (driver_has_name(names, macro->name))
            hash_add_hash(&hash, macro->definition);
    }
    return hash;
}

static Hash128 recipe_key(const Search *search, uint64_t kind, Bytes names)
{
    Hash128 key = key_of(search->base, kind);
    hash_add_hash(&key, driver_hash_macros(search->run, names));
    return key;
}

static void read_name_lists(Search *search)
{
    Run *run = search->run;
    Bytes lists = {0};
    search->name_lists.count = 0;
    if (search->macro_count &&
        !store_get(run->session->store, key_of(search->base, KEY_OF_NAME_LISTS), true, run->arena,
                   &lists))
        return;
    for (ImageCursor cursor = image_cursor(lists); cursor.at < cursor.end && !cursor.has_failed;)
        VEC_PUSH(run->arena, &search->name_lists, image_get_bytes(&cursor));
}

static void add_name_list(Search *search, Bytes names)
{
    Run *run = search->run;
    read_name_lists(search);
    Text lists = {.arena = run->arena};
    image_put_bytes(&lists, names);
    for (uint32_t i = 0; i < search->name_lists.count; i++) {
        if (bytes_equal(search->name_lists.items[i], names))
            return;
        if (i + 1 < MAX_NAME_LISTS)
            image_put_bytes(&lists, search->name_lists.items[i]);
    }
    store_put(run->session->store, key_of(search->base, KEY_OF_NAME_LISTS), text_bytes(&lists));
}

// The -D names that the module reads and, if `is_deep`, those that its imports read.
static Bytes names_read(const Search *search, bool is_deep)
{
    WordVec names = {0};
    for (uint32_t i = 0; i < search->macro_count; i++) {
        uint32_t name = search->run->workspace->macros[i].name;
        bool is_read = driver_has_name(search->compiled->macro_names, name);
        VEC_FOR_EACH (query, &search->compiled->queries)
            is_read |= is_deep && query->module && query->module->reads_macros[i];
        if (is_read)
            VEC_PUSH(search->run->arena, &names, name);
    }
    return driver_name_set(search->run->arena, names);
}

// A recipe is filed under the macros of its imports too, so that it is found again whatever else is
// built, and under its own alone, so that it serves settings that change nothing that it uses.
static void file_recipe(Search *search, const Recipe *recipe)
{
    Run *run = search->run;
    Text text = {.arena = run->arena};
    image_put_bytes(&text, recipe->macro_names);
    image_put_hash(&text, recipe->macros);
    image_put_bytes(&text, recipe->queries);
    image_put_hash(&text, recipe->imports);
    image_put_hash(&text, recipe->image);
    image_put_hash(&text, recipe->trace);
    image_put_bytes(&text, recipe->warnings);
    image_put_number(&text, recipe->points_into_imports);
    Bytes lists[] = {names_read(search, false), names_read(search, true)};
    for (size_t i = bytes_equal(lists[0], lists[1]); i < COUNT_OF(lists); i++) {
        store_put(run->session->store,
                  recipe_key(search, i ? KEY_OF_RECIPE : KEY_OF_SHARED_RECIPE, lists[i]),
                  text_bytes(&text));
        if (search->macro_count)
            add_name_list(search, lists[i]);
    }
}

static bool read_recipe(Search *search, Hash128 key, Recipe *recipe)
{
    Run *run = search->run;
    Bytes bytes;
    if (!store_get(run->session->store, key, true, &run->workspace->arena, &bytes))
        return false;
    ImageCursor cursor = image_cursor(bytes);
    recipe->macro_names = image_get_bytes(&cursor);
    recipe->macros = image_get_hash(&cursor);
    recipe->queries = image_get_bytes(&cursor);
    recipe->imports = image_get_hash(&cursor);
    recipe->image = image_get_hash(&cursor);
    recipe->trace = image_get_hash(&cursor);
    recipe->warnings = image_get_bytes(&cursor);
    recipe->points_into_imports = image_get_number(&cursor);
    return !cursor.has_failed;
}

static bool reject(Search *search, const char *format, const char *name)
{
    Text reason = {.arena = search->run->arena};
    text_format(&reason, format, name);
    search->reason = text_string(&reason);
    return false;
}

// Each query is one that compiling would make too, since all answers before it were the same.
static bool repeat_queries(Search *search, Bytes queries)
{
    Run *run = search->run;
    Map firsts = {0};
    answer_inputs(search, &firsts);
    search->compiled->queries.count = search->input_count;
    for (ImageCursor cursor = image_cursor(queries);
         cursor.at < cursor.end && !cursor.has_failed;) {
        Query query = {.kind = (uint32_t)image_get_number(&cursor)};
        query.name = image_get_string(&cursor);
        query.from = image_get_string(&cursor);
        if (query.kind == QUERY_IMPORT)
            query.module = driver_import(run, query.name, query.from, &(bool){false});
        else
            query.file = driver_find_include(run, query.kind, query.name, query.from);
        if ((query.module && query.module->is_loading) ||
            (query.file && !driver_read(run, query.file)) ||
            !hash_equals(image_get_hash(&cursor), answer_of(run, &firsts, &query))) {
            search->differs_by_imports |= query.kind == QUERY_IMPORT;
            return reject(search,
                          query.kind == QUERY_IMPORT
                              ? "'%s' is another file, or imports other modules"
                              : "it includes '%s', which changed",
                          query.name);
        }
        VEC_PUSH(&run->workspace->arena, &search->compiled->queries, query);
    }
    return true;
}

// A place in an import holds only while all of that does.
static bool uses_nothing_changed(Search *search, const Recipe *recipe)
{
    Run *run = search->run;
    Bytes trace;
    if (recipe->points_into_imports ||
        !store_get(run->session->store, recipe->trace, false, run->arena, &trace))
        return reject(search, "%s", "an import changed");
    const Module *changed =
        driver_find_change(run, driver_imports_of(run, search->compiled), trace);
    return !changed || reject(search, "it uses something that changed in '%s'", changed->path);
}

static const Image *fetch_image(Run *run, Hash128 key)
{
    const Image *image = session_image(run, key.low);
    if (image)
        return image;
    ArenaMark mark = arena_mark(run->arena);
    Bytes bytes;
    if (store_get(run->session->store, key, false, run->arena, &bytes))
        session_open_image(run, key.low, bytes, true, &image);
    arena_release(run->arena, mark);
    run->counts.modules_from_cache += image != NULL;
    return image;
}

static const Image *follow_recipe(Search *search, uint64_t kind, Bytes names)
{
    Run *run = search->run;
    Recipe recipe;
    if (!read_recipe(search, recipe_key(search, kind, names), &recipe) ||
        !hash_equals(recipe.macros, driver_hash_macros(search->run, recipe.macro_names)) ||
        !repeat_queries(search, recipe.queries))
        return NULL;
    Hash128 imports = exact_imports(search->compiled);
    bool is_exact = hash_equals(recipe.imports, imports);
    const Image *image =
        is_exact || uses_nothing_changed(search, &recipe) ? fetch_image(run, recipe.image) : NULL;
    search->differs_by_imports |= !image && !is_exact;
    if (!image)
        return NULL;
    search->compiled->macro_names = recipe.macro_names;
    search->compiled->warnings = recipe.warnings;
    text_append(&run->diagnostics->output, recipe.warnings.data, recipe.warnings.size);
    recipe.imports = imports;
    if (!is_exact)
        file_recipe(search, &recipe);
    return image;
}

static const Image *find_cached(Search *search)
{
    read_name_lists(search);
    const Image *image = NULL;
    for (uint64_t kind = KEY_OF_RECIPE; kind <= KEY_OF_SHARED_RECIPE && !image; kind++) {
        for (uint32_t i = 0; i < search->name_lists.count && !image; i++) {
            Bytes names = search->name_lists.items[i];
            if (!hash_equals(driver_hash_macros(search->run, names), (Hash128){0}))
                image = follow_recipe(search, kind, names);
        }
        image = image ? image : follow_recipe(search, kind, (Bytes){0});
    }
    return image;
}

static const Image *compile_and_file(Search *search, const char *name)
{
    Run *run = search->run;
    Session *session = run->session;
    Compiled *compiled = search->compiled;
    compiled->queries.count = search->input_count;
    uint32_t error_count = run->diagnostics->error_count;
    if (!driver_compile(run, name, compiled) || run->diagnostics->error_count > error_count)
        return NULL;
    driver_explain(run, "compiled '%s': %s", compiled->queries.items[0].file->path, search->reason);
    Text queries = {.arena = run->arena};
    Map firsts = {0};
    answer_inputs(search, &firsts);
    for (uint32_t i = search->input_count; i < compiled->queries.count; i++) {
        const Query *query = &compiled->queries.items[i];
        image_put_number(&queries, query->kind);
        image_put_string(&queries, query->name);
        image_put_string(&queries, query->from);
        image_put_hash(&queries, answer_of(run, &firsts, query));
    }
    // The header holds a hash of the rest.
    Recipe recipe = {
        compiled->macro_names,
        driver_hash_macros(search->run, compiled->macro_names),
        text_bytes(&queries),
        exact_imports(compiled),
        key_of(hash_bytes_128(compiled->image.data, sizeof(ImageHeader)), KEY_OF_IMAGE),
        key_of(hash_bytes_128(compiled->trace.data, compiled->trace.size), KEY_OF_TRACE),
        compiled->warnings,
        compiled->points_into_imports};
    const Image *image = session_image(run, recipe.image.low);
    if (!image && (session->has_disk_store || session->is_lasting))
        store_put(session->store, recipe.image, compiled->image);
    if (!image)
        session_open_image(run, recipe.image.low, compiled->image, true, &image);
    store_put(session->store, recipe.trace, compiled->trace);
    file_recipe(search, &recipe);
    return image;
}

// Runs that agree on the macros which the module always reads may well compile the same thing. If
// it turns on its imports, so that waiting is likely to be in vain, any macro that it has read
// counts.
static uint64_t claim_key(const Search *search)
{
    Hash128 key = search->base;
    for (uint32_t i = 0; i < search->macro_count; i++) {
        const MacroHash *macro = &search->run->workspace->macros[i];
        uint32_t count = 0;
        VEC_FOR_EACH (names, &search->name_lists)
            count += driver_has_name(*names, macro->name);
        if (count && (count == search->name_lists.count || search->differs_by_imports))
            hash_add_hash(&key, macro->definition);
    }
    return key.low | 1;
}

const Image *driver_obtain_image(Run *run, const char *name, Compiled *compiled)
{
    Session *session = run->session;
    Search search = {run,
                     compiled,
                     compiled->queries.count,
                     run->options.frontend.macros.count,
                     session->build_id,
                     .reason = "its source, options or macros are new"};
    hash_add_hash(&search.base, run->options.module_key);
    hash_add_string(&search.base, name);
    hash_add_hash(&search.base, answer_inputs(&search, &(Map){0}));
    VEC_FOR_EACH (path, &run->options.search_paths)
        hash_add_string(&search.base, *path);

    uint64_t claim = 0;
    const Image *image;
    for (;;) {
        uint32_t released_count = session->released_claim_count;
        image = find_cached(&search);
        if (image || claim == claim_key(&search))
            break;
        if (claim)
            session_release(run, claim);
        claim = claim_key(&search);
        session_claim(run, claim);
        if (released_count == session->released_claim_count)
            break;
    }
    uint32_t offer_count = run->offers.total;
    image = image ? image : compile_and_file(&search, name);
    session_withdraw_offers(run, offer_count);
    if (claim)
        session_release(run, claim);
    return image;
}
