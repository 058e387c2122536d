- id: derive-check
  name: derive check
  description: Find wrong steps in the derivations of Markdown, LaTeX and notebook files.
  entry: derive check
  language: python
  files: \.(md|markdown|mdx|qmd|[Rr]md|tex|ipynb)$
  require_serial: true
