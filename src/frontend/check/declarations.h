// What the files that check declarations share.
#pragma once

#include "frontend/lower/lower.h"

// variables.c

bool check_is_specialization_constant(Checker *checker, Id decl);

// redeclarations.c
bool check_have_same_parameters(Checker *checker, Id first, Id second);
// Reports a definition that takes `this`, or throws, otherwise than a function with its parameters.
bool check_is_called_alike(Checker *checker, Id function, Id definition);
// The first function of the module with a body and this one's name and parameters, or 0.
Id check_find_definition(Checker *checker, Id function);
void check_uniqueness(Checker *checker, Id decl);
void check_prototypes_agree(Checker *checker, Id function);

// bit_fields.c
// The hidden field that the next bit field may go on filling. All zeros is none.
typedef struct BitStorage {
    Id field;
    unsigned width, used;
    uint32_t count; // of the hidden fields so far, which reflection numbers
} BitStorage;

bool check_is_bit_field(const Checker *checker, Id decl);
// Finds room for a bit field, and adds a field to `members` if it needs a new one.
void check_place_bit_field(Checker *checker, Id property, BitStorage *storage, WordVec *members);
void check_bit_field_accessor(Checker *checker, Id accessor);
