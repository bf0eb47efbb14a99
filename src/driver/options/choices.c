// The options that specialize a link.
#include "driver/options/table.h"

#include <string.h>

static bool add_named(OptionParser *parser, ChoiceKind kind)
{
    const char *equals = strchr(parser->value, '=');
    if (!equals || equals == parser->value || !equals[1])
        return false;
    VEC_PUSH(parser->arena, &parser->options->link.choices,
             {kind, arena_string(parser->arena, parser->value, (size_t)(equals - parser->value)),
              equals + 1, 0});
    return true;
}

static bool choose_constant(OptionParser *parser)
{
    return add_named(parser, CHOICE_CONSTANT);
}

static bool choose_type(OptionParser *parser)
{
    return add_named(parser, CHOICE_TYPE);
}

static bool add_argument(OptionParser *parser)
{
    LinkOptions *link = &parser->options->link;
    uint32_t count = link->entry_points.count;
    VEC_PUSH(parser->arena, &link->choices,
             {CHOICE_ARGUMENT, NULL, parser->value, count ? count - 1 : 0});
    return true;
}

static bool add_conformance(OptionParser *parser)
{
    VEC_PUSH(parser->arena, &parser->options->link.choices,
             {CHOICE_CONFORMANCE, NULL, parser->value, 0});
    return true;
}

const Option choice_options[] = {
    {"-const", "NAME=VALUE", choose_constant, 0, "Give an extern constant its value."},
    {"-type", "NAME=TYPE", choose_type, 0, "Say what an extern struct is."},
    {"-specialize", "ARGUMENT", add_argument, 0,
     "Give the last entry point its next generic argument."},
    {"-conformance", "TYPE:INTERFACE[=ID]", add_conformance, 0,
     "Let interface values in memory have this type."},
    {0},
};
