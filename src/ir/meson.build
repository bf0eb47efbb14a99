core_sources += files(
  'body.c',
  'builder.c',
  'constants.c',
  'copier.c',
  'decl.c',
  'fold.c',
  'formats.c',
  'identities.c',
  'layout.c',
  'numbering.c',
  'opcodes.c',
  'parameters.c',
  'pool.c',
  'print.c',
  'program.c',
  'report.c',
  'resource_names.c',
  'simplify.c',
  'spirv/grammar.c',
  'target_text.c',
  'types.c',
  'typing.c',
  'validate.c',
)
subdir('capabilities')
subdir('spirv')
core_sources += spirv_tables
