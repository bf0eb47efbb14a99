// store-stress FOLDER ROUNDS: grows a store of several levels, then damages it and uses it by
// turns. Fails if a sound store loses a value, a damaged one gives a wrong value, or it does not
// heal.
#include "base/os.h"
#include "store/store.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEY_COUNT = 6000, PAGE = 4096, LARGEST_VALUE = 9000, KEYS_PER_ROUND = 60 };

typedef struct Stress {
    StoreOptions options;
    Arena arena;
    uint64_t chance;
    int file;
} Stress;

static uint64_t pick(Stress *stress, uint64_t limit)
{
    stress->chance = hash_combine(stress->chance, limit);
    return (stress->chance >> 8) % limit;
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

static Hash128 key_of(uint64_t number)
{
    return hash_bytes_128(&number, sizeof number);
}

static Bytes value_of(uint64_t number, char buffer[LARGEST_VALUE])
{
    size_t size = key_of(number).high % (number % 16 ? 400 : LARGEST_VALUE);
    return (Bytes){memset(buffer, (int)number, size), size};
}

static void put(Store *store, uint64_t number)
{
    char buffer[LARGEST_VALUE];
    store_put(store, key_of(number), value_of(number, buffer));
}

static bool has(Stress *stress, Store *store, uint64_t number)
{
    char buffer[LARGEST_VALUE];
    Bytes value;
    ArenaMark mark = arena_mark(&stress->arena);
    bool is_found = store_get(store, key_of(number), false, &stress->arena, &value);
    require(!is_found || bytes_equal(value, value_of(number, buffer)), "a value is wrong");
    arena_release(&stress->arena, mark);
    return is_found;
}

static void grow(Stress *stress, const char *path)
{
    Store *store = store_open(stress->options);
    put(store, 0);
    store_flush(store);
    // An open file keeps its inode from being used again.
    int file = open(path, O_RDONLY);
    uint64_t inode = os_file_status(path).inode;
    for (uint64_t number = 0; number < KEY_COUNT; number++) {
        put(store, number);
        put(store, pick(stress, number + 1));
        if (!pick(stress, number / 1000 % 2 ? 700 : 10))
            store_flush(store);
    }
    store_flush(store);
    for (uint64_t number = 0; number < KEY_COUNT; number++)
        require(has(stress, store, number), "a sound store lost a value");
    require(inode == os_file_status(path).inode, "a sound store was taken for damaged");
    close(file);
    store_close(store);
}

// Mostly a page of the tree or of the list of free pages, rather than a value.
static off_t pick_page(Stress *stress, size_t size, char page[PAGE])
{
    enum { FLAGS = 10, LEAF = 2 }; // a branch is 1
    int wanted = (int)pick(stress, LEAF + 1);
    for (int tries = 0;; tries++) {
        off_t offset = (off_t)pick(stress, pick(stress, 200) ? size / PAGE : 2) * PAGE;
        if (pread(stress->file, page, PAGE, offset) == PAGE &&
            (!wanted || page[FLAGS] == wanted || tries > 300))
            return offset;
    }
}

static void damage_page(Stress *stress, size_t size)
{
    char page[PAGE];
    char other[PAGE];
    off_t offset = pick_page(stress, size, page);
    uint64_t kind = pick(stress, 4);
    if (kind == 0) {
        pick_page(stress, size, other);
        memcpy(page + sizeof(size_t), other + sizeof(size_t), PAGE - sizeof(size_t));
    }
    for (uint64_t flips = kind == 1 ? 500 : kind / 2 * (1 + pick(stress, 4)); flips; flips--)
        page[pick(stress, pick(stress, 3) ? PAGE : 60)] ^= (char)(1 << pick(stress, 8));
    require(pwrite(stress->file, page, PAGE, offset) == PAGE, "cannot write");
}

static void use(Stress *stress)
{
    uint64_t numbers[KEYS_PER_ROUND];
    Store *store = store_open(stress->options);
    for (size_t i = 0; i < KEYS_PER_ROUND; i++) {
        numbers[i] = pick(stress, 2 * KEY_COUNT);
        if (!has(stress, store, numbers[i]) || i % 2)
            put(store, numbers[i]);
        if (i % 8 == 0)
            store_flush(store);
    }
    for (size_t i = 0; i < KEYS_PER_ROUND; i++)
        put(store, numbers[i]);
    store_close(store);
    store = store_open(stress->options);
    for (size_t i = 0; i < KEYS_PER_ROUND; i++)
        require(has(stress, store, numbers[i]), "the store did not heal");
    store_close(store);
}

int main(int argument_count, char **arguments)
{
    require(argument_count == 3, "usage: store-stress FOLDER ROUNDS");
    Stress stress = {{arguments[1], STORE_DEFAULT_CAPACITY}};
    const char *path = path_join(&stress.arena, arguments[1], "shc.mdb");
    grow(&stress, path);
    Bytes sound;
    require(!os_read_file(&stress.arena, path, &sound), "cannot read");
    for (long round = strtol(arguments[2], NULL, 10); round > 0; round--) {
        stress.file = open(path, O_RDWR);
        if (round % 4 == 0 || os_file_status(path).size < sound.size / 4)
            require(pwrite(stress.file, sound.data, sound.size, 0) > 0, "cannot write");
        size_t size = os_file_status(path).size;
        for (uint64_t count = 1 + pick(&stress, pick(&stress, 2) ? 3 : 40); count; count--)
            damage_page(&stress, size);
        if (!pick(&stress, 20))
            require(!ftruncate(stress.file, (off_t)pick(&stress, size)), "cannot truncate");
        close(stress.file);
        use(&stress);
    }
    arena_free(&stress.arena);
    return 0;
}
