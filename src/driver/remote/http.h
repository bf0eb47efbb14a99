// GET and PUT through libcurl, which the first request loads. Connections are kept for reuse.
#pragma once

#include "base/text.h"

typedef struct Http Http;

// The strings must outlive the client. Each may be null.
typedef struct HttpSettings {
    const char *token, *user, *password;
    const char *authorities; // a file of certificates, to trust instead of the system's
    uint32_t timeout;        // of a whole request, in milliseconds
    size_t max_size;         // of a reply
} HttpSettings;

typedef struct HttpReply {
    const char *fault; // why there is no whole reply; a constant, so it quotes nothing
    long status;
    char *body; // to be freed, even after a fault
    size_t size;
    uint32_t milliseconds;
} HttpReply;

// Null if there is no memory.
Http *http_open(HttpSettings settings);
void http_close(Http *http);
// A PUT if there is an upload, else a GET. May be called from many threads.
HttpReply http_request(Http *http, const char *url, const Bytes *upload);
