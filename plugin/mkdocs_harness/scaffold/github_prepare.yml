      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          fetch-depth: 0 # with less, a submodule would lack the commit that the base names
          submodules: recursive
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - name: Install mkdocs-harness
        run: |
          if [[ $HARNESS_SOURCE == *://* ]]; then
            pip install "$HARNESS_SOURCE"
          elif [[ -e $HARNESS_SOURCE ]]; then
            pip install "./$HARNESS_SOURCE"
          else
            echo "::error title=No source for mkdocs-harness::Set HARNESS_SOURCE in this workflow, or the repository variable that it names, to git+https://HOST/PATH@COMMIT, an archive's URL, or a path in the repository."
            exit 1
          fi
