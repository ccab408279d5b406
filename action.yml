name: casemill
description: Puts the program casemill on the PATH of a Linux runner

inputs:
  archive:
    description: >-
      The URL or the path of an archive from scripts/archive. Without it, a tag such as v1.2.3 takes
      that release's archive, and any other ref is built from source and cached.
    default: ""

outputs:
  version:
    description: What `casemill --version` prints
    value: ${{ steps.install.outputs.version }}

runs:
  using: composite
  steps:
    - id: choose
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        REF: ${{ github.action_ref }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: |
        [[ $RUNNER_OS == Linux ]] || { echo "::error::casemill runs only on Linux" && exit 1; }
        name=casemill-linux-$(uname -m).tar.gz
        if [[ -z $ARCHIVE && $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
          ARCHIVE=$RELEASES/$REF/$name
        elif [[ -z $ARCHIVE ]]; then
          cd "$GITHUB_ACTION_PATH"
          ARCHIVE=$PWD/dist/$name
          sources=$(find . -path './build*' -prune -o -type f \
            -regex '.*\(\.[ch]\|\.cpp\|CMakeLists.txt\|/cmake/.*\|/scripts/.*\)' -print0 |
            sort -z | xargs -0 sha256sum /etc/os-release | sha256sum)
          echo "key=$name-${sources%% *}" >>"$GITHUB_OUTPUT"
        fi
        echo "archive=$ARCHIVE" >>"$GITHUB_OUTPUT"

    - id: cache
      if: steps.choose.outputs.key != ''
      uses: actions/cache@v4
      with:
        key: ${{ steps.choose.outputs.key }}
        path: ${{ steps.choose.outputs.archive }}

    - if: steps.choose.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/archive"'

    - id: install
      shell: bash
      env:
        ARCHIVE: ${{ steps.choose.outputs.archive }}
      run: |
        folder=$(mktemp -d -p "$RUNNER_TEMP")
        if [[ $ARCHIVE == *://* ]]; then
          curl --fail --silent --show-error --location --retry 3 --output "$folder/archive" "$ARCHIVE"
          ARCHIVE=$folder/archive
        fi
        tar --extract --gzip --file "$ARCHIVE" -C "$folder"
        version=$("$folder/casemill/bin/casemill" --version)
        echo "version=${version%%$'\n'*}" >>"$GITHUB_OUTPUT"
        echo "$folder/casemill/bin" >>"$GITHUB_PATH"
