// Locks, vets, repairs and trims the LMDB file.
#include "store/database.h"

#include <stdlib.h>
#include <string.h>

// A compile drops its writes sooner than wait longer than this, in milliseconds.
enum { PATIENCE = 2000, PATIENCE_OF_MAINTENANCE = 60000 };
enum { BYTES_PER_COMMIT = 32 << 20 };

static const char file_name[] = "/shc.mdb", new_file_name[] = "/shc.mdb.new";

size_t database_names_size(StoreOptions options)
{
    return options.directory ? 3 * (strlen(options.directory) + sizeof new_file_name) : 0;
}

static const char *add_name(char **names, const char *directory, const char *name)
{
    char *start = *names;
    *names = stpcpy(stpcpy(start, directory), name) + 1;
    return start;
}

void database_open(Database *database, StoreOptions options, char *names)
{
    *database = (Database){.options = options, .pages.file = &database->file};
    if (!options.directory)
        return;
    database->options.directory = add_name(&names, options.directory, "");
    database->path = add_name(&names, options.directory, file_name);
    database->new_path = add_name(&names, options.directory, new_file_name);
}

void database_close(Database *database)
{
    entries_close(&database->writer);
    shared_file_close(&database->file);
    pages_free(&database->pages);
}

void database_refresh(Database *database)
{
    database->clock = 0;
    if (database->file.is_open &&
        !shared_file_is_at(&database->file, database->path, &database->size))
        database_close(database);
}

// The stamp above which the entries take about that share of the capacity.
static uint64_t newest_part(const Database *database, uint64_t divisor)
{
    uint64_t cost = database->options.capacity / divisor;
    return database->clock > cost ? database->clock - cost : 0;
}

static bool start_reading(Database *database)
{
    return database->path &&
           (database->file.is_open || shared_file_open(&database->file, database->path, false)) &&
           pages_start(&database->pages);
}

bool database_get(Database *database, Hash128 key, Arena *arena, Bytes *value, bool *is_old)
{
    // What looks like damage may be a page that writers have just used again.
    for (int attempt = 0; attempt < 2 && start_reading(database); attempt++) {
        Record record;
        Entry entry;
        Finding finding = pages_find(&database->pages, key, &record);
        if (finding == RECORD_ABSENT)
            break;
        void *buffer = finding == RECORD_FOUND ? arena_try_take(arena, record.size) : NULL;
        if (buffer && entries_read(&database->pages, &record, buffer, &entry)) {
            if (!database->clock)
                database->clock = entries_clock(&database->file);
            *value = entry.value;
            *is_old = entry.stamp < newest_part(database, 4);
            return true;
        }
    }
    return false;
}

static bool open_to_write(Database *database)
{
    if (database->file.is_writable)
        return true;
    database_close(database);
    return shared_file_open(&database->file, database->path, true) ||
           (!os_make_directory(database->options.directory, database->options.is_private) &&
            shared_file_open(&database->file, database->path, true));
}

// Only the holder of the lock replaces or removes the file, so the lock that counts is the one on
// the file that has the name.
static bool lock(Database *database, uint32_t milliseconds)
{
    uint64_t deadline = os_nanoseconds() + milliseconds * 1000000ull;
    while (database->path && open_to_write(database) &&
           shared_file_lock(&database->file, deadline)) {
        if (shared_file_is_at(&database->file, database->path, &database->size)) {
            database->clock = database->size ? entries_clock(&database->file) : 0;
            return true;
        }
        shared_file_unlock(&database->file);
        database_close(database);
        if (os_nanoseconds() > deadline)
            break;
    }
    return false;
}

typedef struct Copy {
    Database *database;
    bool writes;           // else it only counts
    uint64_t oldest_stamp; // older entries are left out
    EntryWriter writer;
    uint64_t sound_count, clock, uncommitted;
    bool has_failed;
} Copy;

static bool begin_copy(Copy *copy)
{
    const Database *database = copy->database;
    return entries_begin(&copy->writer, database->new_path, database->size + database->size / 4);
}

static bool write_copy(Copy *copy, const Entry *entry)
{
    copy->uncommitted += entries_cost(entry->value.size);
    if (!entries_put(&copy->writer, entry, true))
        return false;
    if (copy->uncommitted < BYTES_PER_COMMIT)
        return true;
    copy->uncommitted = 0;
    return entries_commit(&copy->writer) && begin_copy(copy);
}

static bool copy_if_sound(void *context, const Record *record)
{
    Copy *copy = context;
    Entry entry;
    void *buffer = record->size <= copy->database->size ? malloc(record->size) : NULL;
    if (buffer && entries_read(&copy->database->pages, record, buffer, &entry)) {
        copy->sound_count++;
        copy->clock = entry.stamp > copy->clock ? entry.stamp : copy->clock;
        if (copy->writes && entry.stamp >= copy->oldest_stamp)
            copy->has_failed = !write_copy(copy, &entry);
    }
    free(buffer);
    return !copy->has_failed;
}

static void remove_files(Database *database)
{
    os_remove_file(database->new_path);
    os_remove_file(database->path);
    shared_file_unlock(&database->file);
    database_close(database);
}

// Replaces the locked file with its sound entries from that stamp on, and moves the lock to the
// new one. Failing that, it removes the file.
static bool rewrite(Database *database, uint64_t oldest_stamp)
{
    Copy copy = {database, true, oldest_stamp};
    SharedFile file = {0};
    Pages pages = {.file = &file};
    os_remove_file(database->new_path);
    bool succeeded = shared_file_open(&file, database->new_path, true) &&
                     shared_file_lock(&file, 0) && begin_copy(&copy);
    if (succeeded && pages_start(&database->pages))
        pages_for_each(&database->pages, copy_if_sound, &copy);
    succeeded = succeeded && !copy.has_failed && entries_commit(&copy.writer) &&
                entries_seal(&file, &pages, copy.clock) &&
                !os_rename_file(database->new_path, database->path);
    entries_close(&copy.writer);
    pages_free(&pages);
    if (!succeeded) {
        shared_file_close(&file);
        remove_files(database);
        return false;
    }
    shared_file_unlock(&database->file);
    database_close(database);
    database->file = file;
    database->clock = copy.clock;
    database->size = os_file_status(database->path).size;
    return true;
}

// LMDB frees the pages of a value that it replaces, so those must really be that value's.
static bool can_replace(Database *database, Hash128 key)
{
    Record record;
    Copy check = {database};
    Finding finding = pages_find(&database->pages, key, &record);
    if (finding != RECORD_FOUND)
        return finding == RECORD_ABSENT;
    copy_if_sound(&check, &record);
    return check.sound_count;
}

static bool can_write(Database *database, const Entry *entries, size_t count)
{
    if (!database->size) {
        entries_close(&database->writer);
        return true;
    }
    bool is_sound = entries_are_sealed(&database->pages);
    for (size_t i = 0; i < count && is_sound; i++)
        is_sound = can_replace(database, entries[i].key);
    return is_sound;
}

static bool write_entries(Database *database, const Entry *entries, size_t count)
{
    enum { PAGES_PER_KEY = 4, PAGES_PER_COMMIT = 64 };
    uint64_t room = database->size + (count * PAGES_PER_KEY + PAGES_PER_COMMIT) * os_page_size();
    for (size_t i = 0; i < count; i++)
        room += entries[i].value.size;
    if (!entries_begin(&database->writer, database->path, room + room / 4))
        return false;
    uint64_t clock = database->clock;
    for (size_t i = 0; i < count; i++) {
        uint64_t cost = entries_cost(entries[i].value.size);
        if (cost > database->options.capacity / 4)
            continue;
        clock += cost;
        if (!entries_put(&database->writer, &(Entry){entries[i].key, entries[i].value, clock},
                         false))
            break;
    }
    bool is_written = entries_commit(&database->writer);
    if (is_written)
        database->clock = clock;
    entries_seal(&database->file, &database->pages, database->clock);
    database->size = os_file_status(database->path).size;
    return is_written;
}

bool database_put(Database *database, const Entry *entries, size_t count)
{
    if (!lock(database, PATIENCE))
        return false;
    bool is_written = (can_write(database, entries, count) || rewrite(database, 0)) &&
                      write_entries(database, entries, count);
    if (is_written && database->size > database->options.capacity)
        rewrite(database, newest_part(database, 2));
    shared_file_unlock(&database->file);
    return is_written;
}

static void verify(Database *database, StoreReport *report)
{
    Copy check = {database};
    bool is_sealed = entries_are_sealed(&database->pages);
    report->was_unreadable = !is_sealed && !pages_start(&database->pages);
    if (!report->was_unreadable) {
        is_sealed &= pages_for_each(&database->pages, copy_if_sound, &check);
        uint64_t count = database->pages.meta->entries.entry_count;
        report->damaged_count = count > check.sound_count ? count - check.sound_count : 0;
    }
    if (!is_sealed || report->damaged_count)
        report->was_unreadable |= !rewrite(database, 0);
}

bool database_maintain(Database *database, StoreTask task, StoreReport *report)
{
    *report = (StoreReport){0};
    if (!database->path || (task != STORE_COUNT && !lock(database, PATIENCE_OF_MAINTENANCE)))
        return false;
    if (task == STORE_CLEAR)
        remove_files(database);
    else if (task == STORE_VERIFY && database->size)
        verify(database, report);
    else if (task == STORE_TRIM && database->size)
        rewrite(database,
                database->size > database->options.capacity ? newest_part(database, 2) : 0);
    if (start_reading(database))
        report->entry_count = database->pages.meta->entries.entry_count;
    report->file_size = os_file_status(database->path).size;
    shared_file_unlock(&database->file);
    return true;
}
