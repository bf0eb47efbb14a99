// The format of entries, and the copying of them from a file that may be damaged.
#include "store/database.h"

#include <string.h>

enum { COPY_TIME_LIMIT = 120, BYTES_PER_COMMIT = 32 << 20 };

MDB_env *entries_open(const char *path, uint64_t map_size, bool is_read_only)
{
    MDB_env *environment;
    if (mdb_env_create(&environment))
        return NULL;
    unsigned flags = MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC | MDB_NORDAHEAD;
    int descriptor;
    if (mdb_env_set_mapsize(environment, map_size & ~0xFFFFull) ||
        mdb_env_open(environment, path, flags | (is_read_only ? MDB_RDONLY : 0), 0666) ||
        mdb_env_get_fd(environment, &descriptor)) {
        mdb_env_close(environment);
        return NULL;
    }
    process_close_on_exec(descriptor);
    return environment;
}

uint64_t entries_checksum(Hash128 key, uint64_t stamp, Bytes value)
{
    const uint64_t parts[] = {key.low, key.high, stamp, hash_bytes(value.data, value.size)};
    return hash_bytes(parts, sizeof parts);
}

bool entries_read(Hash128 key, MDB_val stored, EntryHeader *header, Bytes *value)
{
    if (stored.mv_size < sizeof *header)
        return false;
    memcpy(header, stored.mv_data, sizeof *header);
    *value =
        (Bytes){(const char *)stored.mv_data + sizeof *header, stored.mv_size - sizeof *header};
    return header->checksum == entries_checksum(key, header->stamp, *value);
}

uint64_t entries_cost(size_t size)
{
    enum { PAGE = 4096, OVERHEAD = 64 };
    size += OVERHEAD;
    return size < PAGE / 2 ? size * 2 : (size + PAGE - 1) / PAGE * PAGE;
}

static MDB_cursor *start(MDB_env *environment, unsigned flags)
{
    MDB_txn *transaction;
    MDB_dbi table;
    MDB_cursor *cursor;
    bool failed = !environment || mdb_txn_begin(environment, NULL, flags, &transaction) ||
                  mdb_dbi_open(transaction, NULL, 0, &table) ||
                  mdb_cursor_open(transaction, table, &cursor);
    return failed ? NULL : cursor;
}

// The process ends after this, which frees everything.
static void copy_in_isolation(const void *context, void *result)
{
    const EntriesCopy *copy = context;
    EntriesCopied *copied = result;
    uint64_t map_size = os_file_status(copy->from).size * 2 + BYTES_PER_COMMIT;
    MDB_cursor *reader = start(entries_open(copy->from, map_size, true), MDB_RDONLY);
    MDB_env *target = entries_open(copy->to, map_size, false);
    MDB_cursor *writer = start(target, 0);
    MDB_val key;
    MDB_val stored;
    int status = 0;
    size_t uncommitted = 0;
    while (reader && writer && !(status = mdb_cursor_get(reader, &key, &stored, MDB_NEXT))) {
        Hash128 hash;
        EntryHeader header;
        if (key.mv_size != sizeof hash ||
            !entries_read(*(Hash128 *)memcpy(&hash, key.mv_data, sizeof hash), stored, &header,
                          &(Bytes){0})) {
            copied->damaged_count++;
            continue;
        }
        copied->clock = header.stamp > copied->clock ? header.stamp : copied->clock;
        if (header.stamp < copy->oldest_stamp)
            continue;
        if (mdb_cursor_put(writer, &key, &stored, MDB_APPEND))
            return;
        uncommitted += stored.mv_size;
        if (uncommitted > BYTES_PER_COMMIT) {
            writer = mdb_txn_commit(mdb_cursor_txn(writer)) ? NULL : start(target, 0);
            uncommitted = 0;
        }
    }
    copied->succeeded = status == MDB_NOTFOUND && writer && !mdb_txn_commit(mdb_cursor_txn(writer));
}

EntriesCopied entries_copy(EntriesCopy copy)
{
    EntriesCopied copied = {0};
    os_remove_file(copy.to);
    if (!process_isolate(copy_in_isolation, &copy, &copied, sizeof copied, COPY_TIME_LIMIT))
        copied = (EntriesCopied){0};
    if (!copied.succeeded)
        os_remove_file(copy.to);
    return copied;
}
