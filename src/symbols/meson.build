core_sources += files(
  'choices.c',
  'derivatives.c',
  'extensions.c',
  'facets.c',
  'packs.c',
  'polynomials.c',
  'sizes.c',
  'stored_facets.c',
  'substitute.c',
  'symbols.c',
  'unify.c',
  'witnesses.c',
)
