- id: stepcheck
  name: stepcheck
  description: Check the derivations named in stepcheck's settings
  entry: stepcheck verify --quiet
  language: python
  files: '\.(py|tex|ltx|latex|R(nw|tex|md)|sty|cls|md|markdown|qmd|mdx|myst|txt)$|(^|/)(stepcheck|pyproject)\.toml$'
  # An edit to one file can break a lemma in another, and unchanged steps only replay.
  pass_filenames: false
  require_serial: true
