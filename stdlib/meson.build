# All files are one module. `types.slang` comes first, since the parser needs its types.
library_sources = files('types.slang')
library_sources += run_command(python, list_files, '.slang', '.', check: true).stdout().split()
library_headers = run_command(python, list_files, '.slangh', '.', check: true).stdout().split()

builtin_image = custom_target('builtins.image',
  input: library_sources, depend_files: library_headers, output: 'builtins.image',
  command: [bootstrap, '@OUTPUT@', '@INPUT@'])
builtin_stub = custom_target('builtins.S',
  input: builtin_image, output: 'builtins.S',
  command: [python, files('../tools/embed.py'), '@INPUT@', 'shc_builtin_image', '@OUTPUT@'])
