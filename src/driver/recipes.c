// Reads and writes recipes.
#include "driver/recipes.h"

#include <string.h>

enum { MAX_NAME_LISTS = 256 };

static Hash128 key_under(const Recipes *recipes, uint64_t kind, Bytes names)
{
    Hash128 key = recipes_key(recipes->base, kind);
    hash_add_hash(&key, driver_hash_macros(recipes->run, names));
    return key;
}

void recipes_read_name_lists(Recipes *recipes)
{
    Run *run = recipes->run;
    Bytes lists = {0};
    recipes->name_lists.count = 0;
    if (run->options.frontend.macros.count &&
        !store_get(run->session->store, recipes_key(recipes->base, KEY_OF_NAME_LISTS), true,
                   run->arena, &lists))
        return;
    for (ImageCursor cursor = image_cursor(lists); cursor.at < cursor.end && !cursor.has_failed;)
        VEC_PUSH(run->arena, &recipes->name_lists, image_get_bytes(&cursor));
}

static void add_name_list(Recipes *recipes, Bytes names)
{
    Run *run = recipes->run;
    recipes_read_name_lists(recipes);
    Text lists = {.arena = run->arena};
    image_put_bytes(&lists, names);
    for (uint32_t i = 0; i < recipes->name_lists.count; i++) {
        if (bytes_equal(recipes->name_lists.items[i], names))
            return;
        if (i + 1 < MAX_NAME_LISTS)
            image_put_bytes(&lists, recipes->name_lists.items[i]);
    }
    store_put(run->session->store, recipes_key(recipes->base, KEY_OF_NAME_LISTS),
              text_bytes(&lists));
}

// The -D names that the module reads and, if `is_deep`, those that its imports read.
static Bytes names_read(const Recipes *recipes, bool is_deep)
{
    WordVec names = {0};
    for (uint32_t i = 0; i < recipes->run->options.frontend.macros.count; i++) {
        uint32_t name = recipes->run->workspace->macros[i].name;
        bool is_read = driver_has_name(recipes->compiled->macro_names, name);
        VEC_FOR_EACH (query, &recipes->compiled->queries)
            is_read |= is_deep && query->module && query->module->reads_macros[i];
        if (is_read)
            VEC_PUSH(recipes->run->arena, &names, name);
    }
    return driver_name_set(recipes->run->arena, names);
}

// A recipe is filed under the macros of its imports too, so that it is found again whatever else is
// built, and under its own alone, so that it serves settings that change nothing that it uses.
void recipes_file(Recipes *recipes, const Recipe *recipe)
{
    Run *run = recipes->run;
    Text text = {.arena = run->arena};
    image_put_bytes(&text, recipe->macro_names);
    image_put_hash(&text, recipe->macros);
    image_put_bytes(&text, recipe->queries);
    image_put_hash(&text, recipe->imports);
    image_put_hash(&text, recipe->image);
    image_put_hash(&text, recipe->trace);
    image_put_bytes(&text, recipe->warnings);
    image_put_number(&text, recipe->points_into_imports);
    Bytes lists[] = {names_read(recipes, false), names_read(recipes, true)};
    for (size_t i = bytes_equal(lists[0], lists[1]); i < COUNT_OF(lists); i++) {
        store_put(run->session->store,
                  key_under(recipes, i ? KEY_OF_RECIPE : KEY_OF_SHARED_RECIPE, lists[i]),
                  text_bytes(&text));
        if (run->options.frontend.macros.count)
            add_name_list(recipes, lists[i]);
    }
}

bool recipes_read(const Recipes *recipes, uint64_t kind, Bytes names, Recipe *recipe)
{
    Run *run = recipes->run;
    Bytes bytes;
    if (!store_get(run->session->store, key_under(recipes, kind, names), true,
                   &run->workspace->arena, &bytes))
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

RecipeBase recipes_swap_last_base(const Recipes *recipes)
{
    Run *run = recipes->run;
    Hash128 key = {KEY_OF_LAST_BASE};
    hash_add_string(&key, recipes->compiled->queries.items[0].file->path);
    RecipeBase last = {0};
    Bytes bytes;
    if (run->options.explains && store_get(run->session->store, key, false, run->arena, &bytes) &&
        bytes.size == sizeof last)
        memcpy(&last, bytes.data, sizeof last);
    store_put(run->session->store, key, (Bytes){(const char *)&recipes->parts, sizeof last});
    return last;
}
