#include "lighting.slang"
