title: Faces in Frequency
author: the Faces in Frequency authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "_build", "helpers", "tests"]
bibtex_bibfiles: [book/references.bib]

execute:
  execute_notebooks: inline # no cache to go stale (see rebuilds.py), and lets prose quote a cell's result
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath, deflist]

launch_buttons:
  notebook_interface: jupyterlab

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.githubpages, sphinx.ext.napoleon, sphinx_proof]
  local_extensions:
    static_book: book/_ext
    rebuilds: book/_ext
    section_search: book/_ext
    source_links: book/_ext
    notebooks: book/_ext
    in_browser: book/_ext
  recursive_update: true
  config:
    autodoc_typehints: none
    bibtex_reference_style: author_year
    copybutton_prompt_is_regexp: true
    copybutton_prompt_text: '>>> |\.\.\. '
    default_role: code
    html_context: { default_mode: auto }
    html_css_files: [book.css]
    html_static_path: [book/_static]
    html_theme_options: { navbar_persistent: [], use_fullscreen_button: false }
    myst_heading_anchors: 3
    myst_url_schemes: [http, https, mailto, source] # for the last, see source_links.py
    napoleon_use_ivar: true
    napoleon_use_param: false # or parameters that share a description each repeat it
    napoleon_use_rtype: false
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    nb_execution_show_tb: true
    nb_merge_streams: true
    strip_signature_backslash: true # or napoleon drops the underscore that ends ridge_
    templates_path: [book/_templates]
