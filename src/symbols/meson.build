core_sources += files(
  'choices.c',
  'derivatives.c',
  'facets.c',
  'packs.c',
  'polynomials.c',
  'substitute.c',
  'symbols.c',
  'unify.c',
  'witnesses.c',
)
