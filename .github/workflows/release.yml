# Builds and tests every package. For a tag it then drafts a release with them; it publishes to no registry.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  source:
    strategy:
      matrix:
        include:
          - { debian: 12, command: .ci/run }
          - { debian: 13, command: ./dev test }
    runs-on: ubuntu-24.04
    container:
      image: debian:${{ matrix.debian }}
      options: --privileged # the fault tests make network namespaces
    timeout-minutes: 60
    env:
      MARKPROOF_WERROR: "ON"
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}

  packages:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged # the packages are tried in roots and namespaces of their own
    timeout-minutes: 90
    steps:
      # The upgrade makes the bundled libraries the versions whose source the mirror has.
      - run: apt-get update -qq && apt-get upgrade -y -qq && apt-get install -y -qq ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "project(markproof VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: ./dev test-package
      - run: ./dev package deb x64 arm64 sources
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages

  # The same packages on real runners of both kinds, as users install them.
  install:
    needs: packages
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, cpu: x64 }
          - { runner: ubuntu-24.04-arm, cpu: arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      CPU: ${{ matrix.cpu }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: ${{ runner.temp }}/packages
      - name: npm
        run: |
          cd "$(mktemp -d)"
          npm install --offline "$RUNNER_TEMP"/packages/markproof-{[0-9]*,linux-"$CPU"-*}.tgz
          npx --no -- markproof init
          npx --no -- markproof check
      - name: pip and pre-commit
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          PATH=$RUNNER_TEMP/venv/bin:$PATH
          pip install --no-index --find-links "$RUNNER_TEMP/packages" markproof
          pip install pre-commit
          pre-commit try-repo . markproof --files README.md
          cd "$(mktemp -d)"
          markproof init --language=python
          markproof check
      - run: cp "$RUNNER_TEMP"/packages/markproof-*-linux-"$CPU".tar.gz markproof.tar.gz
      - uses: ./
        with:
          tarball: markproof.tar.gz

  release:
    needs: [source, install]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*
