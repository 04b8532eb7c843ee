apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: karmada
spec:
  description: |
    Shows what Karmada will do, then does it safely.

    Karmada's own plugin has the same name, so uninstall that one first.
  platforms:
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: amd64
        os: linux
    sha256: 3a88e3b1a389e13ff8573e050d44ca9ca3ccbc736c094757e4be16d400ee6df3
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-linux-amd64.tar.gz
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: arm64
        os: linux
    sha256: de77996fc5346d1ad2603cad6ef32feec2df7096769b11f06dc16a1dcf65b14a
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-linux-arm64.tar.gz
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: amd64
        os: darwin
    sha256: fe22d573d829a6769dee385ae8491272e8f74de20e7b0638215311ad7521b495
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-darwin-amd64.tar.gz
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: arm64
        os: darwin
    sha256: 1815253e72b2b0233e4dbee2c7ba0aa0db4d5ba5a9b399525572d8d52111c464
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-darwin-arm64.tar.gz
  - bin: kubectl-karmada.exe
    selector:
      matchLabels:
        arch: amd64
        os: windows
    sha256: fe498d07e500f4caee177eabfb486d99e3abb2d43e9dd84c350f5cb8bd19ab79
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-windows-amd64.tar.gz
  shortDescription: Preview and safely operate Karmada fleets
  version: v0.1.0
