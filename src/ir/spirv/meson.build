spirv_headers = dependency('SPIRV-Headers').get_variable(pkgconfig: 'includedir') / 'spirv/unified1'
spirv_tables = custom_target('spirv_tables.c',
  input: files('../../../tools/spirv_tables.py', 'additions.json'), output: 'spirv_tables.c',
  command: [python, '@INPUT0@', spirv_headers, '@INPUT1@', '@OUTPUT@'])
