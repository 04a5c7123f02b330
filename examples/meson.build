test('hello', executable('hello', 'hello.c', dependencies: damage), suite: 'unit')

subdir('guides')
subdir('common')
subdir('particles')
subdir('compositor')
subdir('toolkit')
subdir('xmirror')
