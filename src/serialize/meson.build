core_sources += files(
  'body_checks.c',
  'builtins.c',
  'checks.c',
  
  'entry_checks.c',
  'forms.c',
  'decoder.c',
  'image.c',
  'keys.c',
  'loader.c',
  'pack.c',
  'trace.c',
  'writer.c',
)
