// The options of the shared cache. Their values are checked when it is opened, since a message
// about a bad value would show the password in a URL.
#include "driver/options/table.h"

const Option remote_options[] = {
    {"-remote-cache", "URL", SETS(remote.url),
     "Look for results on this HTTP(S) server. The default is $SHC_REMOTE_CACHE."},
    {"-remote-write", NULL, SETS(remote.writes),
     "Send new results there too, as $SHC_REMOTE_WRITE=1 does."},
    {"-remote-timeout", "MILLISECONDS", SETS(remote.timeout),
     "Give the server up after this long a wait. The default is $SHC_REMOTE_TIMEOUT, else 5000."},
    {0},
};
