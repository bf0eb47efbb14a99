// Loads libcurl and makes requests with it.
#include "driver/remote/http.h"

#include "base/os.h"
#include "base/process.h"
#include "base/shared_file.h"
#include "base/threads.h"

#include <stdlib.h>
#include <string.h>

// The checks are macros that call libcurl by name.
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#define LIBRARY "libcurl.so.4"
#define FUNCTIONS(X) \
    X(global_init) \
    X(easy_init) \
    X(easy_setopt) \
    X(easy_perform) \
    X(easy_getinfo) \
    X(easy_strerror) \
    X(easy_cleanup) \
    X(slist_append) \
    X(slist_free_all)

enum { MAX_IDLE_HANDLES = 64, MAX_CONNECT_MILLISECONDS = 2000 };

struct Http {
    HttpSettings settings;
    Mutex mutex;
    // Constant once `headers` is set
#define X(name) __typeof__(curl_##name) *name; // NOLINT(bugprone-macro-parentheses)
    FUNCTIONS(X)
#undef X
    struct curl_slist *headers;
    // Under the mutex
    Escape escape;
    Arena arena;
    CURL *idle[MAX_IDLE_HANDLES];
    uint32_t idle_count;
};

typedef struct Download {
    HttpReply reply;
    size_t capacity, max_size;
} Download;

Http *http_open(HttpSettings settings)
{
    Http *http = calloc(1, sizeof *http);
    if (http) {
        http->settings = settings;
        http->arena.escape = &http->escape;
    }
    return http;
}

void http_close(Http *http)
{
    if (!http)
        return;
    while (http->idle_count)
        http->easy_cleanup(http->idle[--http->idle_count]);
    if (http->headers)
        http->slist_free_all(http->headers);
    arena_free(&http->arena);
    free(http);
}

static bool load(Http *http)
{
    if (setjmp(http->escape.target))
        return false;
    const char *fault = NULL;
#define X(name) http->name = process_load_symbol(&http->arena, LIBRARY, "curl_" #name, &fault);
    FUNCTIONS(X)
#undef X
    // Without `Expect:`, an upload would first wait a round trip for leave to go on.
    if (!fault && http->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK)
        http->headers = http->slist_append(NULL, "Expect:");
    return http->headers;
}

static size_t receive(char *bytes, size_t unit, size_t count, void *context)
{
    Download *download = context;
    HttpReply *reply = &download->reply;
    size_t size = reply->size + unit * count;
    if (size > download->max_size) {
        reply->fault = "The reply is too large";
        return 0;
    }
    if (size > download->capacity) {
        char *body = realloc(reply->body, size * 2);
        if (!body)
            return 0;
        reply->body = body;
        download->capacity = size * 2;
    }
    if (size > reply->size)
        memcpy(reply->body + reply->size, bytes, size - reply->size);
    reply->size = size;
    return unit * count;
}

static int keep_from_children(void *context, curl_socket_t socket, curlsocktype purpose)
{
    (void)context, (void)purpose;
    os_close_on_exec(socket);
    return CURL_SOCKOPT_OK;
}

// Redirections are not followed, which is libcurl's default, so credentials go to one server only.
static void configure(const Http *http, CURL *handle)
{
    const HttpSettings *settings = &http->settings;
    long timeout = settings->timeout;
    http->easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    http->easy_setopt(handle, CURLOPT_TIMEOUT_MS, timeout);
    http->easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS,
                      timeout < MAX_CONNECT_MILLISECONDS ? timeout : MAX_CONNECT_MILLISECONDS);
#if LIBCURL_VERSION_NUM >= 0x075700
    http->easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); // or a lookup that hangs is waited for
#endif
    http->easy_setopt(handle, CURLOPT_USERAGENT, "shc/" SHC_VERSION);
    http->easy_setopt(handle, CURLOPT_HTTPHEADER, http->headers);
    http->easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    http->easy_setopt(handle, CURLOPT_SOCKOPTFUNCTION, keep_from_children);
    if (settings->authorities) {
        http->easy_setopt(handle, CURLOPT_CAINFO, settings->authorities);
        http->easy_setopt(handle, CURLOPT_CAPATH, NULL);
    }
    if (settings->token) {
        http->easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        http->easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, settings->token);
    } else if (settings->user) {
        http->easy_setopt(handle, CURLOPT_USERNAME, settings->user);
        http->easy_setopt(handle, CURLOPT_PASSWORD, settings->password ? settings->password : "");
    }
}

static CURL *take_handle(Http *http)
{
    CURL *handle = NULL;
    mutex_lock(&http->mutex);
    if (http->idle_count) {
        handle = http->idle[--http->idle_count];
    } else if (http->headers || load(http)) {
        handle = http->easy_init();
        if (handle)
            configure(http, handle);
    }
    mutex_unlock(&http->mutex);
    return handle;
}

static void return_handle(Http *http, CURL *handle)
{
    mutex_lock(&http->mutex);
    if (http->idle_count < MAX_IDLE_HANDLES)
        http->idle[http->idle_count++] = handle;
    else
        http->easy_cleanup(handle);
    mutex_unlock(&http->mutex);
}

typedef struct Upload {
    Bytes bytes;
    size_t sent;
} Upload;

static size_t send_more(char *buffer, size_t unit, size_t count, void *context)
{
    Upload *upload = context;
    size_t left = upload->bytes.size - upload->sent;
    size_t size = unit * count < left ? unit * count : left;
    memcpy(buffer, upload->bytes.data + upload->sent, size);
    upload->sent += size;
    return size;
}

// libcurl sends again when the server has closed a kept connection.
static int rewind_upload(void *context, curl_off_t offset, int origin)
{
    (void)origin; // always the start
    ((Upload *)context)->sent = (size_t)offset;
    return CURL_SEEKFUNC_OK;
}

static void attach_upload(const Http *http, CURL *handle, Upload *upload)
{
    http->easy_setopt(handle, CURLOPT_UPLOAD, 1L);
    http->easy_setopt(handle, CURLOPT_INFILESIZE_LARGE, (curl_off_t)upload->bytes.size);
    http->easy_setopt(handle, CURLOPT_READFUNCTION, send_more);
    http->easy_setopt(handle, CURLOPT_READDATA, upload);
    http->easy_setopt(handle, CURLOPT_SEEKFUNCTION, rewind_upload);
    http->easy_setopt(handle, CURLOPT_SEEKDATA, upload);
}

HttpReply http_request(Http *http, const char *url, const Bytes *upload)
{
    CURL *handle = take_handle(http);
    if (!handle)
        return (HttpReply){.fault = LIBRARY " cannot be loaded"};
    Download download = {.max_size = http->settings.max_size};
    Upload sending = {upload ? *upload : (Bytes){0}};
    http->easy_setopt(handle, CURLOPT_URL, url);
    http->easy_setopt(handle, CURLOPT_WRITEDATA, &download);
    http->easy_setopt(handle, CURLOPT_HTTPGET, 1L);
    if (upload)
        attach_upload(http, handle, &sending);
    uint64_t start = os_nanoseconds();
    CURLcode code = http->easy_perform(handle);
    HttpReply reply = download.reply;
    reply.milliseconds = (uint32_t)((os_nanoseconds() - start) / 1000000);
    if (code != CURLE_OK && !reply.fault)
        reply.fault = http->easy_strerror(code);
    http->easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply.status);
    return_handle(http, handle);
    return reply;
}
