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
    sha256: cf16899f0388f49e57758264feebb0db4d399f6774ce24aa8dd2fb2cedb57ed1
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-linux-amd64.tar.gz
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: arm64
        os: linux
    sha256: a11461e974694a29e75a8dac06c476787813c6ceffd711bcbb6361f091624a18
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-linux-arm64.tar.gz
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: amd64
        os: darwin
    sha256: ec2aa5722dbae6e3f3ce700847cdbaaa5dc524ca4c17f2958e48f2647854ea3f
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-darwin-amd64.tar.gz
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: arm64
        os: darwin
    sha256: 0b8a2674a87e9e3183fc57cd0fbae530772c00c0207fdac9bb32d3dd2f070e3b
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-darwin-arm64.tar.gz
  - bin: kubectl-karmada.exe
    selector:
      matchLabels:
        arch: amd64
        os: windows
    sha256: 9f89ec2494e2c83797fa3cd726d01e3ddde71a2a93480a6025b51115858a9c8e
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-windows-amd64.tar.gz
  shortDescription: Preview and safely operate Karmada fleets
  version: v0.1.0
