// small-stack-host KIB FILE: links a file on a thread with that much stack, and prints the
// diagnostics.
#include <shc.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *link_file(void *path)
{
    ShcSession *session = shc_session_create(NULL);
    ShcResult *result =
        shc_link(session, &(ShcLinkRequest){.file = path, .wants_reflection = true});
    shc_session_free(session);
    return result;
}

int main(int argument_count, char **arguments)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result;
    if (argument_count != 3 || pthread_attr_init(&attributes) ||
        pthread_attr_setstacksize(&attributes, strtoul(arguments[1], NULL, 10) << 10) ||
        pthread_create(&thread, &attributes, link_file, arguments[2]) ||
        pthread_join(thread, &result))
        return 2;
    fputs(shc_result_diagnostics(result), stderr);
    bool succeeded = shc_result_succeeded(result);
    shc_result_free(result);
    return !succeeded;
}
