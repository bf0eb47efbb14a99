front_sources += files(
  'conditions.c',
  'definitions.c',
  'directives.c',
  'lexer.c',
  'literals.c',
  'macros.c',
  'operators.c',
  'output.c',
  'pragmas.c',
  'recordings.c',
)
