// Checksums entries, and makes every call to LMDB.
#include "store/entries.h"

#include <lmdb.h>
#include <string.h>

enum { SEAL_OFFSET = 256, MAP_STEP = 16 << 20 };
// The pages that LMDB has read count as the process's memory until it closes its map.
enum { BYTES_PER_MAP = 1 << 20 };

static uint64_t checksum(const Entry *entry)
{
    const uint64_t parts[] = {entry->key.low, entry->key.high, entry->stamp,
                              hash_bytes(entry->value.data, entry->value.size)};
    return hash_bytes(parts, sizeof parts);
}

bool entries_read(const Pages *pages, const Record *record, void *buffer, Entry *entry)
{
    const EntryHeader *header = buffer;
    if (record->size < sizeof *header || !pages_read_value(pages, record, buffer))
        return false;
    *entry = (Entry){
        record->key, {(const char *)(header + 1), record->size - sizeof *header}, header->stamp};
    return header->checksum == checksum(entry);
}

uint64_t entries_cost(size_t size)
{
    enum { PAGE = 4096, OVERHEAD = 64 };
    size += OVERHEAD;
    return size < PAGE / 2 ? size * 2 : (size + PAGE - 1) / PAGE * PAGE;
}

static Seal read_seal(const SharedFile *file)
{
    Seal seal;
    return shared_file_read(file, SEAL_OFFSET, &seal, sizeof seal) ? seal : (Seal){0};
}

// The checksum is 0 if the file is damaged.
static Seal make_seal(Pages *pages, uint64_t clock)
{
    uint64_t hash;
    bool is_whole = pages_start(pages) && pages_read_free_list(pages, &hash);
    return (Seal){clock, is_whole ? hash_combine(hash, clock) : 0};
}

uint64_t entries_clock(const SharedFile *file)
{
    return read_seal(file).clock;
}

bool entries_are_sealed(Pages *pages)
{
    Seal seal = read_seal(pages->file);
    return seal.checksum && seal.checksum == make_seal(pages, seal.clock).checksum;
}

bool entries_seal(SharedFile *file, Pages *pages, uint64_t clock)
{
    Seal seal = make_seal(pages, clock);
    return seal.checksum && shared_file_write(file, SEAL_OFFSET, &seal, sizeof seal);
}

void entries_close(EntryWriter *writer)
{
    if (writer->transaction)
        mdb_txn_abort(writer->transaction);
    if (writer->environment)
        mdb_env_close(writer->environment);
    *writer = (EntryWriter){0};
}

static bool open_environment(EntryWriter *writer, const char *path, uint64_t room)
{
    entries_close(writer);
    writer->map_size = (room / MAP_STEP + 1) * MAP_STEP;
    // LMDB writes nothing past its map, and so cannot bring a signal on the host.
    uint64_t limit = os_file_size_limit() / os_page_size() * os_page_size();
    if (limit < writer->map_size &&
        (limit < 4ull * os_page_size() || limit < os_file_status(path).size))
        return false;
    int descriptor;
    if (mdb_env_create(&writer->environment) ||
        mdb_env_set_mapsize(writer->environment,
                            limit < writer->map_size ? limit : writer->map_size) ||
        mdb_env_open(writer->environment, path, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, 0666) ||
        mdb_env_get_fd(writer->environment, &descriptor))
        return false;
    os_close_on_exec(descriptor);
    return true;
}

bool entries_begin(EntryWriter *writer, const char *path, uint64_t room)
{
    bool has_begun = (room < writer->map_size || open_environment(writer, path, room)) &&
                     !mdb_txn_begin(writer->environment, NULL, 0, &writer->transaction) &&
                     !mdb_dbi_open(writer->transaction, NULL, 0, &writer->table);
    if (!has_begun)
        entries_close(writer);
    return has_begun;
}

bool entries_put(EntryWriter *writer, const Entry *entry, bool is_last)
{
    EntryHeader header = {checksum(entry), entry->stamp};
    MDB_val key = {sizeof entry->key, (void *)&entry->key};
    MDB_val stored = {sizeof header + entry->value.size, NULL};
    if (mdb_put(writer->transaction, writer->table, &key, &stored,
                MDB_RESERVE | (is_last ? MDB_APPEND : 0)))
        return false;
    writer->written += entries_cost(entry->value.size);
    memcpy(stored.mv_data, &header, sizeof header);
    memcpy((char *)stored.mv_data + sizeof header, entry->value.data, entry->value.size);
    return true;
}

bool entries_commit(EntryWriter *writer)
{
    bool failed = mdb_txn_commit(writer->transaction);
    writer->transaction = NULL;
    if (failed || writer->written > BYTES_PER_MAP)
        entries_close(writer);
    return !failed;
}
