// The shared cache's settings, and when it gives a server up.
#include "driver/remote/remote.h"

#include "base/os.h"
#include "base/threads.h"
#include "driver/remote/entries.h"
#include "driver/remote/http.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT = 5000, MAX_TIMEOUT = 3600 * 1000, MAX_SETTING_LENGTH = 8191 };
// What a request takes beyond this is delay, and the delays together may not pass the timeout.
enum { PROMPT_MILLISECONDS = 200, PROMPT_BYTES_PER_MILLISECOND = 2000 };

typedef char Setting[MAX_SETTING_LENGTH + 1];

typedef enum Loss { LOSS_NONE, LOSS_OF_ENTRY, LOSS_OF_WRITING, LOSS_OF_SERVER } Loss;

typedef struct Health {
    Loss loss; // the worst so far
    char warning[200];
    uint64_t delay;
} Health;

struct Remote {
    Setting url, token, user, password, authorities;
    uint32_t timeout;
    bool writes;
    Http *http;
    Mutex mutex;
    Health health; // under the mutex
};

static bool refuse(Diagnostics *diagnostics, const char *what, const char *why)
{
    diagnostics_error(diagnostics, E_BAD_OPTION, "the shared cache's %s %s", what, why);
    return false;
}

// The messages do not quote the URL, which may hold a secret.
static bool check_url(const char *url, Diagnostics *diagnostics)
{
    if (!string_starts_with(url, "http://") && !string_starts_with(url, "https://"))
        return refuse(diagnostics, "URL", "must start with http:// or https://");
    const char *host = strchr(url, '/') + 2;
    if (!host[0] || host[0] == '/')
        return refuse(diagnostics, "URL", "names no host");
    if (strpbrk(url, "@?#"))
        return refuse(diagnostics, "URL",
                      "may not have '@', '?' or '#'; put credentials in $SHC_REMOTE_TOKEN, or "
                      "$SHC_REMOTE_USER and $SHC_REMOTE_PASSWORD");
    return true;
}

static bool check_text(const char *what, const char *text, Diagnostics *diagnostics)
{
    if (text && strlen(text) > MAX_SETTING_LENGTH)
        return refuse(diagnostics, what, "is too long");
    if (text && strpbrk(text, "\r\n"))
        return refuse(diagnostics, what, "has a line break in it");
    return true;
}

static bool parse_timeout(const char *text, uint32_t *timeout, Diagnostics *diagnostics)
{
    char *end = NULL;
    unsigned long milliseconds = text ? strtoul(text, &end, 10) : DEFAULT_TIMEOUT;
    *timeout = (uint32_t)milliseconds;
    return (milliseconds && milliseconds <= MAX_TIMEOUT && !(end && *end)) ||
           refuse(diagnostics, "timeout", "must be from 1 to 3600000 milliseconds");
}

static const char *keep(Setting setting, const char *text)
{
    return text ? memcpy(setting, text, strlen(text) + 1) : NULL;
}

static Remote *make_remote(const char *url, bool writes, HttpSettings settings)
{
    Remote *remote = calloc(1, sizeof *remote);
    if (!remote)
        return NULL;
    keep(remote->url, url);
    for (size_t length = strlen(url); remote->url[length - 1] == '/';)
        remote->url[--length] = 0;
    remote->writes = writes;
    remote->timeout = settings.timeout;
    settings.token = keep(remote->token, settings.token);
    settings.user = keep(remote->user, settings.user);
    settings.password = keep(remote->password, settings.password);
    settings.authorities = keep(remote->authorities, settings.authorities);
    remote->http = http_open(settings);
    if (remote->http)
        return remote;
    free(remote);
    return NULL;
}

bool remote_open(Remote **remote, RemoteOptions options, Diagnostics *diagnostics)
{
    *remote = NULL;
    const char *url = options.url ? options.url : os_environment("SHC_REMOTE_CACHE");
    if (!url || !url[0])
        return true;
    const char *timeout = options.timeout ? options.timeout : os_environment("SHC_REMOTE_TIMEOUT");
    const char *writes = os_environment("SHC_REMOTE_WRITE");
    HttpSettings settings = {.token = os_environment("SHC_REMOTE_TOKEN"),
                             .user = os_environment("SHC_REMOTE_USER"),
                             .password = os_environment("SHC_REMOTE_PASSWORD"),
                             .authorities = os_environment("SHC_REMOTE_CA"),
                             .max_size = REMOTE_MAX_ENTRY_SIZE};
    if (writes && strcmp(writes, "0") != 0 && strcmp(writes, "1") != 0)
        return refuse(diagnostics, "$SHC_REMOTE_WRITE", "must be 0 or 1");
    if (!check_url(url, diagnostics) || !check_text("URL", url, diagnostics) ||
        !check_text("$SHC_REMOTE_TOKEN", settings.token, diagnostics) ||
        !check_text("$SHC_REMOTE_USER", settings.user, diagnostics) ||
        !check_text("$SHC_REMOTE_PASSWORD", settings.password, diagnostics) ||
        !check_text("$SHC_REMOTE_CA", settings.authorities, diagnostics) ||
        !parse_timeout(timeout, &settings.timeout, diagnostics))
        return false;
    *remote = make_remote(url, options.writes || (writes && writes[0] == '1'), settings);
    if (!*remote)
        longjmp(diagnostics->output.arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    return true;
}

void remote_close(Remote *remote)
{
    if (remote)
        http_close(remote->http);
    free(remote);
}

static Loss loss_of(Remote *remote)
{
    mutex_lock(&remote->mutex);
    Loss loss = remote->health.loss;
    mutex_unlock(&remote->mutex);
    return loss;
}

bool remote_writes(Remote *remote)
{
    return remote && remote->writes && loss_of(remote) < LOSS_OF_WRITING;
}

static void note_fault(Remote *remote, Loss loss, const char *fault)
{
    static const char *const outcomes[] = {[LOSS_OF_ENTRY] = "had an entry that was not used",
                                           [LOSS_OF_WRITING] = "was not written to",
                                           [LOSS_OF_SERVER] = "was given up"};
    Health *health = &remote->health;
    mutex_lock(&remote->mutex);
    if (loss > health->loss) {
        health->loss = loss;
        snprintf(health->warning, sizeof health->warning, "%s: %s", outcomes[loss], fault);
    }
    mutex_unlock(&remote->mutex);
}

// A server that always answers just in time would otherwise cost that much for every entry.
static void count_delay(Remote *remote, uint32_t milliseconds, size_t size)
{
    size_t prompt = PROMPT_MILLISECONDS + size / PROMPT_BYTES_PER_MILLISECOND;
    mutex_lock(&remote->mutex);
    remote->health.delay += milliseconds > prompt ? milliseconds - prompt : 0;
    bool is_too_slow = remote->health.delay > remote->timeout;
    mutex_unlock(&remote->mutex);
    if (is_too_slow)
        note_fault(remote, LOSS_OF_SERVER, "it answers too slowly");
}

static bool is_success(const HttpReply *reply)
{
    return !reply->fault && reply->status / 100 == 2;
}

static HttpReply exchange(Remote *remote, Hash128 key, const Bytes *upload)
{
    char url[sizeof(Setting) + 40];
    snprintf(url, sizeof url, "%s/%02x/%016" PRIx64 "%016" PRIx64, remote->url,
             (unsigned)(key.high >> 56), key.high, key.low);
    HttpReply reply = http_request(remote->http, url, upload);
    if (reply.fault) {
        note_fault(remote, LOSS_OF_SERVER, reply.fault);
    } else if (!is_success(&reply) && (upload || reply.status != 404)) {
        char fault[80];
        snprintf(fault, sizeof fault, "%s (status %ld)",
                 reply.status == 401 || reply.status == 403 ? "it refused the credentials"
                                                            : "it refused a request",
                 reply.status);
        note_fault(remote, upload ? LOSS_OF_WRITING : LOSS_OF_SERVER, fault);
    }
    count_delay(remote, reply.milliseconds, upload ? upload->size : reply.size);
    return reply;
}

bool remote_get(Remote *remote, Hash128 key, Arena *arena, Bytes *value)
{
    if (!remote || loss_of(remote) == LOSS_OF_SERVER)
        return false;
    HttpReply reply = exchange(remote, key, NULL);
    bool is_hit =
        is_success(&reply) && remote_entry_open((Bytes){reply.body, reply.size}, key, arena, value);
    if (is_success(&reply) && !is_hit)
        note_fault(remote, LOSS_OF_ENTRY, "it is damaged, or belongs to another key");
    free(reply.body);
    return is_hit;
}

void remote_put(Remote *remote, Hash128 key, Bytes value)
{
    size_t size = 0;
    char *entry = remote_writes(remote) ? remote_entry_make(key, value, &size) : NULL;
    if (entry)
        free(exchange(remote, key, &(Bytes){entry, size}).body);
    free(entry);
}

PRINTF_LIKE(2) static void warn(Diagnostics *diagnostics, const char *format, ...)
{
    Diagnostics lenient = {.output = diagnostics->output,
                           .disabled_warnings = diagnostics->disabled_warnings};
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report_list(&lenient, SEVERITY_WARNING, W_SHARED_CACHE, (SourcePlace){0}, format,
                            arguments);
    va_end(arguments);
    diagnostics->output = lenient.output;
}

void remote_report(Remote *remote, Diagnostics *diagnostics)
{
    if (!remote)
        return;
    mutex_lock(&remote->mutex);
    Health health = remote->health;
    remote->health = (Health){0};
    mutex_unlock(&remote->mutex);
    if (health.loss)
        warn(diagnostics, "the shared cache at %s %s", remote->url, health.warning);
}
