test('hello', executable('hello', 'hello.c', dependencies: damage), suite: 'unit')

subdir('guides')
subdir('particles')
subdir('toolkit')
