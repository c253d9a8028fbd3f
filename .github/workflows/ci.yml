name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-22.04
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: sudo .ci/packages
      - run: npm ci
      - run: npm run lint && npm run typecheck
      - run: npm test

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    env:
      CAN_SIGN: ${{ secrets.WINDOWS_CERTIFICATE != '' && startsWith(github.ref, 'refs/tags/v') }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: sudo .ci/packages
      - run: npm ci
      - run: npm run test:portable
      - run: npm run test:install
      - run: npm run package
      - name: Sign
        if: runner.os == 'Windows' && env.CAN_SIGN == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP 'certificate.pfx'
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $signtool = (Get-ChildItem "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe")[-1].FullName
          & $signtool sign /f $file /p $env:PASSWORD /fd SHA256 /tr http://timestamp.digicert.com /td SHA256 release\oaw-win32-x64.exe
          $status = $LASTEXITCODE
          Remove-Item $file
          exit $status
      - name: Archive
        shell: bash
        working-directory: release
        run: |
          for folder in *-portable; do
            if [ "$RUNNER_OS" = Windows ]; then 7z a "$folder.zip" "$folder"; else tar czf "$folder.tar.gz" "$folder"; fi
            rm -r "$folder"
          done
      - if: runner.os == 'Linux'
        run: npm pack --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: oaw-${{ runner.os }}
          path: release/

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
