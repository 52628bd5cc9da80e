# The hook runs the markproof that the project has installed: the one in node_modules, or else the one on PATH.
# pre-commit puts the files after `args`, so a list of your own must end with --files.
- id: markproof
  name: markproof
  description: Checks that your codec loses nothing from the Markdown files being committed
  language: system
  entry: sh -c 'PATH=$PWD/node_modules/.bin:$PATH; exec markproof check "$@"' markproof
  args: [--files]
  types: [markdown]
  require_serial: true # markproof uses every core by itself
