#include "sky.slang"
